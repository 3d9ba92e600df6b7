import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { ModelData, Primitive } from '../../../shared/assets/model-data.js';
import { ChartChooser } from './chart-chooser.js';
import { largestAlikeSize } from './compare-pictures.js';
import { buildPrimitives, joinPrimitives } from './level-primitives.js';
import { countTriangles, type MadeLevels } from './model-levels.js';
import { faceNormal, Simplifier } from './simplifier.js';
import { findSurfaces } from './surface.js';
import { TrialPictures } from './trial-pictures.js';
import { trialPoses } from './trial-poses.js';

/** The simplifier's error is a mean over a vertex's faces. The farthest point strays about this much further. */
const PEAK_TO_MEAN = 2;
/** A level is worth its memory and its draws if it has at most this share of the last one's triangles. */
const GREATEST_SHARE = 0.65;
/** The last error that is tried, as a share of the model's diameter. */
const COARSEST = 1 / 8;
/** A material that keeps this share of its area lets about as much show through it as before. */
const WHOLE_AREA = 0.85;

interface Level {
  error: number;
  data: ModelData;
}

/** Simplifies a model. `blends` says for each material whether the order of its triangles shows. */
export async function makeLevels(source: ModelData, blends: readonly boolean[]): Promise<MadeLevels> {
  await Promise.all([MeshoptSimplifier.ready, MeshoptEncoder.ready]);
  const data = centred(source);
  const poses = trialPoses(data);
  const pictures = new TrialPictures(data, poses);
  const { diameter } = pictures;
  const reference = pictures.draw(data);
  const surfaces = findSurfaces(data, poses).map((surface) => ({
    surface,
    simplifier: new Simplifier(surface),
    chooser: new ChartChooser(surface),
  }));
  const levels: Level[] = [];
  let triangles = countTriangles(data);
  // A finely divided model has levels to gain while it still fills the screen.
  const finest = 2 ** -Math.min(Math.ceil(Math.log2(Math.sqrt(triangles) * 12)), 12);
  for (let share = finest; share <= COARSEST && diameter > 0 && diameter < Infinity; share *= 2) {
    const primitives = [...data.primitives];
    for (const { surface, simplifier, chooser } of surfaces) {
      const { index, shifts } = simplifier.simplify(diameter * share);
      const built = buildPrimitives(surface, chooser.choose(index), shifts, blends);
      for (const [owner, { primitive }] of surface.parts.entries()) primitives[primitive] = built[owner];
    }
    const level = { ...data, primitives };
    if (countTriangles(level) > triangles * GREATEST_SHARE) continue;
    const error = diameter * Math.max(share * PEAK_TO_MEAN, 1 / largestAlikeSize(reference, pictures.draw(level)));
    if (error === Infinity) continue;
    // A finer level that looks no better is never chosen.
    while ((levels.at(-1)?.error ?? -1) >= error) levels.pop();
    levels.push({ error, data: level });
    triangles = countTriangles(level);
    if (triangles === 0) break;
  }
  return {
    errors: levels.map(({ error }) => error),
    wholeLevels: countWholeLevels(data, levels),
    primitives: data.primitives.map((own, index) => {
      const chain = levels.map((level) => level.data.primitives[index]);
      return chain.length > 0 && chain[0] !== own ? joinPrimitives(chain) : undefined;
    }),
  };
}

/** Posed vertices are floats, which would lose the shape of a model that lies far from its origin. */
function centred(data: ModelData): ModelData {
  const [{ node, skin }] = data.lods[0].parts;
  const at = (skin < 0 ? node : data.skins[skin].joints[0]) * 16;
  const { restMatrices: m } = data;
  const isTranslation = (index: number) => index % 16 >= 12 && index % 16 < 15;
  return { ...data, restMatrices: m.map((value, index) => value - (isTranslation(index) ? m[at + (index % 16)] : 0)) };
}

function countWholeLevels(data: ModelData, levels: readonly Level[]): number[] {
  const [whole, ...kept] = [data, ...levels.map((level) => level.data)].map(({ lods, primitives }) => {
    const own = primitives.map(areaOf);
    const areas: number[] = [];
    for (const { material, primitive } of lods[0].parts) areas[material] = (areas[material] ?? 0) + own[primitive];
    return areas;
  });
  return Array.from(whole, (area = 0, material) => {
    const first = kept.findIndex((areas) => areas[material] < area * WHOLE_AREA);
    return first < 0 ? kept.length : first;
  });
}

function areaOf({ mode, attributes: { position }, index }: Primitive): number {
  const normal = [0, 0, 0];
  let area = 0;
  for (let at = 0; mode === 'triangles' && at < index.length; at += 3) {
    area += faceNormal(position, index[at], index[at + 1], index[at + 2], normal);
  }
  return area;
}
