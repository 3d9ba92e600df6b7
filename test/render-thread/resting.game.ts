import { boxModel, defineGame, defineMaterial, StaticMesh } from 'twinloop/game';

export default defineGame((world) => {
  world.camera.position.set(0, 0, 3);
  const material = defineMaterial({ shading: 'unlit', color: 'red' });
  const box = world.add(new StaticMesh(boxModel(), { material }));
  let speed = 0;
  world.onTick(() => {
    if (speed) box.rotation.z += speed;
  });
  return {
    moveTo(x) {
      box.position.x = x;
    },
    spin(next) {
      speed = next;
    },
    pulse() {
      box.material = defineMaterial({
        shading: 'unlit',
        surface: 'surface.color = vec3(0, 0.75 + 0.25 * sin(time), 0);',
      });
    },
    viewport: () => ({ ...world.viewport }),
  };
});
