import {
  Color,
  DataTexture,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  MeshPhysicalMaterial,
  PlaneGeometry,
  RepeatWrapping,
  SphereGeometry,
} from 'three';
import { expect, test } from 'vitest';
import { BUILT_IN_PARAMETERS, TEXTURE_SLOTS } from '../../../src/shared/materials/built-ins.js';
import { createHost } from '../../attach/host.js';
import { TILE_PROXIES } from './tile-proxies.js';

const game = () => new Worker(new URL('./surfaces.game.ts', import.meta.url), { type: 'module' });

/** An image of 8 by 8 pixels, from a function of x and y. */
const image = (pixelAt) =>
  Uint8Array.from({ length: 256 }, (_, index) => pixelAt((index >> 2) & 7, index >> 5)[index & 3]);
const WHITE = image(() => [255, 255, 255, 255]);
const FLAT = image(() => [128, 128, 255, 255]);
/** No two channels are alike, so reading the wrong one shows. */
const PATTERN = image((x, y) => [(x * 90) % 256, (y * 70) % 256, ((x + y) * 50) % 256, 255 - ((x * y * 40) % 200)]);
const TILTED = image((x, y) => [40 + ((x * 90) % 180), 40 + ((y * 70) % 180), 200, 255]);
const [MAP, NORMALS] = [
  [WHITE, PATTERN],
  [FLAT, TILTED],
];

/** Each is one program. It starts with the first value of each row, and each row in turn changes to its second. */
const MATERIALS = [
  {
    color: ['#c0c0c0', '#ff4000'],
    opacity: [0.9, 0.5],
    depthTest: [true, false],
    depthWrite: [true, false],
    alphaTest: [0.1, 0.95],
    roughness: [0.6, 0.2],
    metalness: [0.5, 1],
    emissive: ['#303030', '#000080'],
    emissiveIntensity: [1, 4],
    normalScale: [1, 0.2],
    aoMapIntensity: [1, 0],
    map: MAP,
    alphaMap: MAP,
    aoMap: MAP.toReversed(),
    emissiveMap: MAP,
    normalMap: NORMALS.toReversed(),
    roughnessMap: MAP,
    metalnessMap: MAP,
  },
  {
    color: ['#606060'],
    roughness: [0.5],
    bumpScale: [2, 0],
    bumpMap: MAP.toReversed(),
    glossinessMap: MAP,
    ior: [2, 1],
    specularIntensity: [1, 0],
    specularColor: ['#ffffff', '#ff0000'],
    specularIntensityMap: MAP,
    specularColorMap: MAP,
    clearcoat: [1, 0],
    clearcoatRoughness: [0.4, 0.1],
    clearcoatNormalScale: [1, 0],
    clearcoatMap: MAP,
    clearcoatRoughnessMap: MAP,
    clearcoatNormalMap: NORMALS.toReversed(),
  },
  {
    color: ['#808080'],
    roughness: [0.4],
    metalness: [0.5],
    anisotropy: [0.9, 0],
    anisotropyRotation: [0, 1.5],
    anisotropyMap: MAP,
    iridescence: [1, 0],
    iridescenceIOR: [1.8, 1.1],
    iridescenceThicknessRange: [
      [100, 400],
      [300, 150],
    ],
    iridescenceMap: MAP,
    iridescenceThicknessMap: MAP.toReversed(),
    sheen: [1, 0],
    sheenColor: ['#ffffff', '#ff0000'],
    sheenRoughness: [1, 0.2],
    sheenColorMap: MAP,
    sheenRoughnessMap: MAP,
  },
  { color: ['#e0e0e0'], diffuseRoughness: [1, 0], diffuseRoughnessMap: MAP },
  {
    roughness: [0.1],
    transmission: [1, 0.3],
    thickness: [1, 0.2],
    attenuationColor: ['#80c0ff', '#ff8080'],
    attenuationDistance: [2, 0.5],
    dispersion: [20, 0],
    transmissionMap: MAP,
    thicknessMap: MAP,
  },
];

const VIEW = { colorSpace: 'linear', mipmaps: 'none', minFilter: 'nearest', magFilter: 'nearest' };
const toOurs = (value) =>
  value instanceof Uint8Array ? { texture: { pixels: value, width: 8, height: 8, ...VIEW } } : value;

function toTexture(pixels) {
  return Object.assign(new DataTexture(pixels, 8, 8), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    needsUpdate: true,
  });
}

/** Says the same to a material of three's. */
function setOnThree(material, name, value) {
  if (name === 'iridescenceThicknessRange') {
    [material.iridescenceThicknessMinimum, material.iridescenceThicknessMaximum] = value;
  } else if (name === 'glossinessMap') {
    // For the roughness of 0.5 that ours has.
    material.roughness = 1;
    material.roughnessMap = toTexture(value.map((_, index) => Math.round(255 - value[index | 3] / 2)));
  } else if (material[name]?.isVector2) material[name].setScalar(value);
  else if (value instanceof Uint8Array) material[name] = toTexture(value);
  else if (typeof value === 'string') material[name] = new Color(value);
  // At 0 three would link another program.
  else material[name] = value === 0 ? 1e-6 : value;
}

/** A ball of three's and one of ours, shown in turn, with a wall behind them and a bar that passes through them. */
async function createStudio() {
  const host = createHost();
  const ball = new Mesh(new SphereGeometry(1, 24, 12));
  const wall = new Mesh(new PlaneGeometry(6, 6), new MeshBasicMaterial({ map: toTexture(PATTERN) })).translateZ(-2);
  const bar = new Mesh(new PlaneGeometry(3, 0.2), new MeshBasicMaterial()).translateZ(1.1).translateY(-0.5);
  const pane = new Mesh(new PlaneGeometry(0.2, 3), new MeshBasicMaterial({ transparent: true })).translateX(-0.6);
  pane.renderOrder = 1;
  const [sun, rim] = [new DirectionalLight(undefined, 3), new DirectionalLight(undefined, 3)];
  sun.position.set(1, 1, 3);
  rim.position.set(-3, 1, 0);
  host.scene.add(ball, wall, bar, pane, sun, rim, new HemisphereLight());
  host.camera.position.z = 3;
  const app = await host.attach({ game, proxies: TILE_PROXIES });
  const pictures = async () => {
    [app.root.visible, ball.visible] = [true, false];
    const ours = await host.picture();
    [app.root.visible, ball.visible] = [false, true];
    return [ours, host.draw()];
  };
  return { app, ball, pictures };
}

test('draws every built-in parameter and map as three.js does', async () => {
  const changed = MATERIALS.flatMap((rows) => Object.keys(rows).filter((name) => rows[name].length > 1));
  expect(changed.sort()).toEqual(Object.keys({ ...BUILT_IN_PARAMETERS, ...TEXTURE_SLOTS }).sort());
  const { app, ball, pictures } = await createStudio();
  const faults = [];
  for (const rows of MATERIALS) {
    const transparent = 'opacity' in rows;
    const entries = Object.entries(rows);
    ball.material = new MeshPhysicalMaterial({ transparent });
    for (const [name, [first]] of entries) setOnThree(ball.material, name, first);
    const options = Object.fromEntries(entries.map(([name, [first]]) => [name, toOurs(first)]));
    await app.game.define({ ...options, blend: transparent ? 'transparent' : 'opaque' });
    await app.game.show(['mesh']);
    const [before] = await pictures();
    for (const [name, [first, second]] of entries) {
      if (second === undefined) continue;
      setOnThree(ball.material, name, second);
      await app.game.set(name, toOurs(second));
      const [ours, threes] = await pictures();
      const [change, error] = [ours.differences(before, 4), ours.differences(threes, 4)];
      if (change < 50 || error > 10) faults.push(`${name} changes ${change} pixels, and ${error} differ from three's`);
      setOnThree(ball.material, name, first);
      await app.game.set(name, toOurs(first));
    }
  }
  expect(faults).toEqual([]);
}, 180_000);

test("scales a volume's thickness with the model, however that is drawn", async () => {
  const { app, ball, pictures } = await createStudio();
  const glass = { roughness: 0.1, transmission: 1, attenuationColor: '#4080ff', attenuationDistance: 1 };
  ball.material = new MeshPhysicalMaterial({ ...glass, thickness: 1 });
  await app.game.define({ ...glass, thickness: 0.25 });
  for (const way of ['mesh', 'instances', 'character', 'meshParticles', 'crowd']) {
    await app.game.show([way], { scale: 4 });
    await app.step();
    const [ours, threes] = await pictures();
    expect(ours.differences(threes), way).toBeLessThan(60);
  }
  ball.material.thickness = 0.25;
  const [ours, unscaled] = await pictures();
  expect(ours.differences(unscaled)).toBeGreaterThan(2000);
}, 120_000);
