import { type ShaderMap, wordsOf } from '../shared/materials/shader-map.js';
import type { FactorySource, VariantRecipe } from '../shared/materials/variant.js';

type BuiltIn = [
  name: string,
  marks: string[],
  load: (words: Set<string>, map: ShaderMap) => Promise<FactorySource | FactorySource[]>,
];

const sprites = () => import('./particles/sprite-variants.js');

/**
 * A variant list holds each factory's GLSL as it was when the list was made. Users' factories share our names, so each
 * of ours is known by words that every version of it has had. One that loses a word needs a second row.
 */
const BUILT_IN_FACTORIES: BuiltIn[] = [
  [
    'mesh',
    ['listedCopy', 'meshes'],
    async (words) => (await import('./meshes/mesh-factory.js')).MESH_FACTORIES.successorsOf(words),
  ],
  [
    'mesh',
    ['listedCopy', 'instances'],
    async (words) => (await import('./meshes/instance-factory.js')).INSTANCE_FACTORIES.successorsOf(words),
  ],
  [
    'mesh',
    ['records', 'emitterFrames', 'fetchHalves'],
    async (words) => (await import('./particles/mesh-particles-proxy.js')).MESH_PARTICLE_FACTORIES.successorsOf(words),
  ],
  [
    'skinned',
    ['partMatrices', 'memberTexels'],
    async (words) => {
      const { CROWD_FACTORY, FULL_CROWD_FACTORY } = await import('./skeletal/crowd-factory.js');
      if (words.has('fetchShape')) return FULL_CROWD_FACTORY;
      return words.has('shapeTexel') ? [CROWD_FACTORY, FULL_CROWD_FACTORY] : CROWD_FACTORY;
    },
  ],
  ['skinned', ['partMatrices', 'applyPaint'], (words) => loadPosed('skinned', words)],
  ['mesh', ['partMatrices', 'posedMeshes'], (words) => loadPosed('mesh', words)],
  [
    'skinned',
    ['fetchPicture', 'memberTexels'],
    async () => (await import('./skeletal/impostors/impostor-factory.js')).IMPOSTOR_FACTORY,
  ],
  ['sprite', ['records', 'vBillboardCorner'], async () => (await sprites()).SPRITE_VARIANTS.billboard],
  ['sprite', ['records', 'vBillboardUv'], async () => (await sprites()).SPRITE_VARIANTS.texturedBillboard],
  ['sprite', ['records', 'vDisc'], async () => (await sprites()).SPRITE_VARIANTS.disc],
  ['sprite', ['records', 'vSquareCenters'], async () => (await sprites()).SPRITE_VARIANTS.texturedPoint],
  ['sprite', ['records', 'stretchTicks', 'recordAt'], async () => (await sprites()).SPRITE_VARIANTS.general],
  ['sprite', ['records', 'stretchTicks', 'emitterFrames'], async (_words, map) => (await sprites()).variantsFor(map)],
  [
    'ribbon',
    ['records', 'emitterFrames', 'pointCount'],
    async () => (await import('./particles/ribbons-proxy.js')).ribbonFactory(),
  ],
  ['line', ['lineElements', 'lineStyles'], async () => (await import('./lines/line-factory.js')).LINE_FACTORY],
  ['label', ['labelGlyphs', 'labelAnchors'], async () => (await import('./lines/label-factory.js')).LABEL_FACTORY],
  ['panel', ['panelRecords', 'panelPass'], async () => (await import('./widgets/panel-factory.js')).PANEL_FACTORY],
  ['panel', ['panelShape', 'panelGrid'], async () => (await import('./widgets/panel-mesh.js')).PANEL_MESH_FACTORY],
];

async function loadPosed(name: 'mesh' | 'skinned', words: Set<string>): Promise<FactorySource[]> {
  const { posedFactory } = await import('./skeletal/posed-factory.js');
  const variants = words.has('posedMeshes') ? [words.has('morphCount')] : [false, true];
  return variants.map((morphs) => posedFactory(name, morphs));
}

/** Today's version of a recorded built-in factory, or all that it has been split into. Any other is returned as it is. */
export async function currentFactory({ factory: recorded, map }: VariantRecipe): Promise<FactorySource[]> {
  const words = wordsOf(recorded.vertex);
  const found = BUILT_IN_FACTORIES.find(
    ([name, marks]) => name === recorded.name && marks.every((mark) => words.has(mark)),
  );
  return [(await found?.[2](words, map)) ?? recorded].flat();
}
