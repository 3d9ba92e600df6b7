// Only a worker imports three here, and Vite's scan for dependencies does not look into workers.
import { Vector3 } from 'three';
import { defineGame } from 'twinloop/game';

export default defineGame((world) => ({
  sharesThree: () => world.camera.position instanceof Vector3,
}));
