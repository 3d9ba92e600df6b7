import { CanvasTexture, DoubleSide, Mesh, MeshStandardMaterial, PlaneGeometry, SRGBColorSpace } from 'three';
import { defineMaterial } from 'twinloop/game';
import { expect, test } from 'vitest';
import { currentFactory } from '../../../src/render-thread/built-in-factories.js';
import { PANEL_MESH_FACTORY } from '../../../src/render-thread/widgets/panel-mesh.js';
import { surfacePoint } from '../../../src/shared/widgets/surface.js';
import { isGreen, isRed } from '../../support/browser.js';
import { box, PanelScene } from './panel-scene.js';

const unlit = (options) => defineMaterial({ shading: 'unlit', toneMapped: false, twoSided: true, ...options });
const HALVES = [box(0, 0, 48, 48, 'red'), box(48, 48, 48, 48, '#00ff0080')];

test('is lit on its arc as a bent plane of three.js is, from both sides and in a mirror', async () => {
  const scene = new PanelScene();
  const shape = { width: 2, height: 2, arc: -2, pivot: [0.3, 0.5] };
  const material = defineMaterial({ roughness: 0.5, color: '#ffd0a0' });
  const settings = { material, width: 2, arc: shape.arc, pivot: shape.pivot, background: '#a0c0ff', twoSided: true };
  const { panel } = await scene.addPanel([], settings);

  const geometry = new PlaneGeometry(1, 1, 64, 1);
  const { position, uv } = geometry.attributes;
  for (let at = 0; at < uv.count; at++) position.setXYZ(at, ...surfacePoint(shape, uv.getX(at), 1 - uv.getY(at)));
  geometry.computeVertexNormals();
  const pen = Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), { fillStyle: '#a0c0ff' });
  pen.fillRect(0, 0, 1, 1);
  const map = Object.assign(new CanvasTexture(pen.canvas), { colorSpace: SRGBColorSpace });
  const twin = new Mesh(
    geometry,
    new MeshStandardMaterial({ map, roughness: 0.5, color: '#ffd0a0', side: DoubleSide }),
  );
  scene.plain.add(twin);
  for (const [turn, mirror] of [
    [0.2, 1],
    [2.5, 1],
    [0.2, -1],
  ]) {
    for (const each of [panel, twin]) each.rotateY(turn).scale.setX(mirror);
    await scene.expectSame(await scene.settle());
  }
});

test('with an unlit material looks as it does with none, in each blend, and hides as it does', async () => {
  const scene = new PanelScene();
  await scene
    .addPanel([], { background: 'blue', blend: 'opaque', width: 20 })
    .then(({ panel }) => panel.translateZ(-3));
  const { panel } = await scene.addPanel(HALVES, { width: 2, arc: 1.5, tint: '#ffc0ff', opacity: 0.9 });
  for (const blend of ['transparent', 'opaque']) {
    panel.set({ blend, material: null });
    const plain = await scene.settle();
    panel.material = unlit({ blend });
    expect((await scene.settle()).differences(plain)).toBeLessThan(5);
    expect(plain.find(isRed).count).toBeGreaterThan(300);
  }
  for (const hide of [() => panel.rotateY(Math.PI).set({ arc: 0 }), () => (panel.rotateY(Math.PI).visible = false)]) {
    hide();
    expect((await scene.settle()).find(isRed).count).toBe(0);
  }
});

test('gives hooks the picture and vertices to move, is in every frame meanwhile, and outlasts its renderer', async () => {
  const scene = new PanelScene();
  const { panel } = await scene.addPanel([box(0, 0, 48, 96, 'red')], { width: 2 });
  await scene.settle();
  const material = unlit({
    blend: 'masked',
    parameters: { lift: 0 },
    vertex: 'vertex.offset.x += lift * sin(vertex.uv.y * 3.14159);',
    surface: `
      vec4 mirrored = panelPicture(vec2(1.0 - surface.uv.x, surface.uv.y));
      surface.color.g = mirrored.r;
      surface.opacity += mirrored.a;`,
  }).dynamic();
  panel.material = material;
  scene.tick();
  expect(scene.frame().find(isRed)).toMatchObject({ left: 24, right: 48 });
  expect((await scene.settle()).find(isGreen)).toMatchObject({ left: 48, right: 72 });
  material.set('lift', 0.5);
  const bulged = await scene.settle();
  await scene.keep();
  expect([bulged.find(isRed).left, bulged.find(isGreen).right]).toEqual([expect.closeTo(24.5, -0.5), 84]);
  scene.connect();
  expect((await scene.settle()).differences(bulged)).toBe(0);
  scene.world.remove(panel);
  expect([(await scene.settle()).find().count, scene.root.children.length]).toEqual([0, 0]);
});

test('that was made with a material is in the first frame after that is taken away', async () => {
  const scene = new PanelScene();
  const { panel } = await scene.addPanel(HALVES, { material: unlit({ color: 'black' }) });
  expect((await scene.settle()).find(isRed).count).toBe(0);
  panel.material = null;
  scene.tick();
  expect(scene.frame().find(isRed).count).toBeGreaterThan(300);
});

test("a material that has the panel's texture is not multiplied by the picture again", async () => {
  const scene = new PanelScene();
  const { panel } = await scene.addPanel([box(0, 0, 96, 48, '#804020')], { background: 'black' });
  const plain = await scene.settle();
  panel.material = unlit({ map: panel.texture });
  const mapped = await scene.settle();
  expect([mapped.at(48, 20), mapped.differences(plain)]).toEqual([[128, 64, 32], 0]);
});

test('a variant list that has its factory warms the present one', async () => {
  const factory = { ...PANEL_MESH_FACTORY, fragment: '' };
  expect(await currentFactory({ factory })).toEqual([PANEL_MESH_FACTORY]);
});
