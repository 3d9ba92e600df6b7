import { defineMaterial, HemisphereLight, planeModel, StaticMesh, type World } from 'twinloop/game';
import type { Preset } from './presets/preset.js';

/** The ground and the sky that every preset plays against. */
export function addStage(world: World) {
  const tiles = defineMaterial({
    name: 'tiles',
    color: '#59607a',
    roughness: 0.75,
    surface: `vec2 place = surface.worldPosition.xz;
      vec2 seam = abs(fract(place) - 0.5) / fwidth(place);
      surface.color *= mix(0.55, 1.0, min(min(seam.x, seam.y), 1.0));`,
  });
  world.add(new StaticMesh(planeModel({ size: 200, material: tiles }))).rotation.x = -Math.PI / 2;
  const skyLight = world.add(new HemisphereLight({ color: '#9fb4ff', groundColor: '#241c30' }));
  let props: readonly StaticMesh[] = [];
  return {
    dress({ sky, ambient, eye, props: next = [] }: Preset): void {
      const distance = Math.hypot(...eye);
      world.environment.background = sky;
      world.environment.fog = { color: sky, near: distance * 0.8, far: distance * 2.6 };
      skyLight.intensity = ambient;
      for (const prop of props) world.remove(prop);
      props = next.map((prop) => world.add(prop));
    },
  };
}
