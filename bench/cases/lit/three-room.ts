import {
  BoxGeometry,
  DirectionalLight,
  type Light,
  Mesh,
  MeshStandardMaterial,
  PlaneGeometry,
  PointLight,
  SpotLight,
  type WebGLRenderer,
} from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { createThree } from '../../peers/three.js';
import { BOX_SIZE, FLOOR, lampsOf, moveBox, SPOT, VIEW } from './room.js';

/** The room in plain three.js, which compiles just the lights in use. The first light is a `Sun`. */
export function defineThreeRoom<Sun extends Light>(
  Sun: new () => Sun,
  addShadow: (renderer: WebGLRenderer, sun: Sun) => void,
  note: string,
): void {
  definePeer((canvas, size, variant) => {
    const { renderer, scene, render } = createThree(canvas, VIEW);
    const material = new MeshStandardMaterial(FLOOR.material);
    const floor = new Mesh(new PlaneGeometry(FLOOR.size, FLOOR.size).rotateX(-Math.PI / 2), material);
    const box = new Mesh(new BoxGeometry(BOX_SIZE, BOX_SIZE, BOX_SIZE), material);
    const makers = {
      directional: () => new DirectionalLight(),
      point: () => new PointLight(),
      spot: () => Object.assign(new SpotLight(), SPOT),
    };
    const sun = new Sun();
    const lights = lampsOf(size).map(({ kind, color, intensity, position }, index) => {
      const light = index === 0 ? sun : makers[kind]();
      light.color.set(color);
      light.position.set(...position);
      return Object.assign(light, { intensity });
    });
    scene.add(floor, box, ...lights);
    if (variant === 'shadow') {
      floor.receiveShadow = box.receiveShadow = box.castShadow = true;
      addShadow(renderer, sun);
    }
    return {
      frame(index) {
        moveBox(box.position, index);
        render();
      },
      count: () => lights.length,
      note: variant === 'shadow' ? note : undefined,
    };
  });
}
