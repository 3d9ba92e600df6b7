import { SunLight } from 'three/addons/lights/SunLight.js';
import { SHADOW } from '../../peers/view.js';
import { defineThreeRoom } from './three-room.js';

defineThreeRoom(
  SunLight,
  (renderer, sun) => {
    renderer.shadowMap.enabled = sun.castShadow = true;
    sun.shadow.mapSize.setScalar(SHADOW.mapSize);
    sun.shadow.camera.far = SHADOW.distance;
    sun.shadow.normalBias = 0.05;
  },
  'Two cascades that follow the view, as ours has.',
);
