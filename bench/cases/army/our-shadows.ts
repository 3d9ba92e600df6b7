import { DirectionalLight, defineMaterial, HemisphereLight, planeModel, StaticMesh, type World } from 'twinloop/game';
import { DEFAULT_LIGHTS } from '../../peers/view.js';
import { GROUND } from './ranks.js';

/** The default lights with a shadow, and a ground for it to fall on. */
export function addOurShadows(world: World): void {
  world.add(new DirectionalLight({ ...DEFAULT_LIGHTS.key, castShadow: true }));
  world.add(new HemisphereLight({ intensity: DEFAULT_LIGHTS.fill.intensity }));
  const ground = planeModel({ size: GROUND.size, material: defineMaterial(GROUND.material) });
  world.add(new StaticMesh(ground, { castShadow: false })).rotation.x = -Math.PI / 2;
}
