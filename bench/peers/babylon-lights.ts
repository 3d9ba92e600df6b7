import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { DEFAULT_LIGHTS } from './view.js';

export function addDefaultLights(scene: Scene): DirectionalLight {
  const { key, fill } = DEFAULT_LIGHTS;
  const sky = new HemisphericLight('fill', Vector3.Up(), scene);
  // Its hemisphere is not divided by pi, as three's is.
  sky.intensity = fill.intensity / Math.PI;
  sky.groundColor = new Color3(fill.ground, fill.ground, fill.ground);
  const sun = new DirectionalLight('key', new Vector3(...key.position).normalize().negate(), scene);
  sun.intensity = key.intensity;
  return sun;
}
