import { BoxGeometry, DirectionalLight, HemisphereLight, Mesh, MeshStandardMaterial } from 'three';
import { createThree } from '../../peers/three.js';
import { BEHIND, BOX_SIZE, placeOf, rippleGlsl, switchesOf, VIEW } from './variants.js';

/** A scene whose boxes with variants are all behind the camera. */
export function createThreeScene(canvas: HTMLCanvasElement, size: number) {
  const three = createThree(canvas, VIEW);
  const { scene, camera, render } = three;
  const box = new BoxGeometry(BOX_SIZE, BOX_SIZE, BOX_SIZE);
  const meshes = Array.from({ length: size }, (_, variant) => {
    const material = new MeshStandardMaterial();
    const switches = Object.entries(switchesOf(variant)).map(([name, on]) => [name, Number(on)]);
    material.defines = { ...material.defines, ...Object.fromEntries(switches) };
    material.onBeforeCompile = (shader) => {
      const anchor = '#include <emissivemap_fragment>';
      shader.fragmentShader = shader.fragmentShader.replace(anchor, `$&\n${rippleGlsl('diffuseColor')}`);
    };
    const mesh = new Mesh(box, material);
    mesh.position.set(...placeOf(variant));
    return mesh;
  });
  const plain = new Mesh(box, new MeshStandardMaterial());
  plain.position.set(...BEHIND);
  const sun = new DirectionalLight(0xffffff, 2);
  sun.position.set(1, 2, 1.5);
  scene.add(plain, sun, new HemisphereLight(0xffffff, 0x606060, 1.5), ...meshes);
  camera.lookAt(...BEHIND);
  return { ...three, workload: { trigger: () => camera.lookAt(...VIEW.target), frame: render, count: () => size } };
}
