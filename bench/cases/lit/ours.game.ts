import {
  boxModel,
  DirectionalLight,
  defineMaterial,
  PointLight,
  planeModel,
  SpotLight,
  StaticMesh,
} from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { BOX_SIZE, FLOOR, lampsOf, moveBox, SPOT, VIEW } from './room.js';

defineOurs((world, size, variant) => {
  world.camera.position.set(...VIEW.position);
  world.camera.lookAt(VIEW.target);
  const material = defineMaterial(FLOOR.material);
  const floor = world.add(new StaticMesh(planeModel({ size: FLOOR.size, material }), { castShadow: false }));
  floor.rotation.x = -Math.PI / 2;
  const box = world.add(new StaticMesh(boxModel({ size: BOX_SIZE, material })));
  const lights = lampsOf(size).map(({ kind, ...options }, index) => {
    if (kind === 'point') return new PointLight(options);
    if (kind === 'spot') return new SpotLight({ ...options, ...SPOT });
    return new DirectionalLight({ ...options, castShadow: index === 0 && variant === 'shadow' });
  });
  for (const light of lights) world.add(light);
  return { frame: (index) => moveBox(box.position, index), count: () => lights.length };
});
