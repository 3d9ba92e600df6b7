import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { ModelData, Primitive } from '../../../shared/assets/model-data.js';
import { ChartChooser } from './chart-chooser.js';
import { comparePictures, type Likeness } from './compare-pictures.js';
import { buildPrimitives, joinPrimitives } from './level-primitives.js';
import { countTriangles, type MadeLevels } from './model-levels.js';
import { faceNormal, Simplifier } from './simplifier.js';
import { findSurfaces, type Surface } from './surface.js';
import { TrialPictures } from './trial-pictures.js';
import { trialPoses } from './trial-poses.js';

/** The simplifier's error is a mean over a vertex's faces. The farthest point strays about this much further. */
const PEAK_TO_MEAN = 1.5;
/** A level is worth its memory and its draws if it has at most this share of the last one's triangles. */
const greatestShare = (triangles: number) => (triangles > 20_000 ? 0.5 : 0.78);
/** The last error that is tried, as a share of the model's diameter. */
const COARSEST = 1 / 7;
/** A copy costs about as much as this many of its triangles. */
const FEWEST_TRIANGLES = 32;
/** A material that keeps this share of its area lets about as much show through it as before. */
const WHOLE_AREA = 0.85;
/** From this error, faces are about as small as pixels. */
const SOFT_SHARE = 1 / 50;
/** A level that covers this much less than its model is swollen. The trial is a share of its error. */
const SHRINKAGE = 0.015;
const TRIAL_SWELLING = 0.25;

/** Coarse levels take little memory and have most of the copies, so they lie closer together. */
const stepAt = (share: number) => (share < 1 / 300 ? 2 : Math.SQRT2);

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
  for (let share = finest; share <= COARSEST && diameter > 0 && diameter < Infinity; share *= stepAt(share)) {
    const simplified = surfaces.map(({ simplifier }) => simplifier.simplify(diameter * share));
    const counts = new Map(surfaces.map(({ surface }, at) => [surface, simplified[at].index.length / 3]));
    if (countKept(data, counts) > triangles * greatestShare(triangles)) continue;
    const chosen = simplified.map((each, at) => ({ ...each, ...surfaces[at].chooser.choose(each.index) }));
    const { level, size } = restoreCover((swelling) => {
      const primitives = [...data.primitives];
      const options = { swelling: swelling * diameter * share, softens: share >= SOFT_SHARE, blends };
      for (const [at, { surface }] of surfaces.entries()) {
        const built = buildPrimitives(surface, chosen[at], options);
        for (const [owner, { primitive }] of surface.parts.entries()) primitives[primitive] = built[owner];
      }
      const level = { ...data, primitives };
      const { size, growth } = comparePictures(reference, pictures.draw(level));
      return { level, growth, size: Math.min(size, 1 / (share * PEAK_TO_MEAN)) };
    });
    // At that size, one pixel is this long.
    const error = diameter / size;
    if (error === Infinity) continue;
    // A finer level that looks no better is never chosen.
    while ((levels.at(-1)?.error ?? -1) >= error) levels.pop();
    levels.push({ error, data: level });
    triangles = countTriangles(level);
    if (triangles <= FEWEST_TRIANGLES) break;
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

/** Swells a level that has grown thin until it covers as much as its model, unless that makes it look worse. */
function restoreCover<Attempt extends Likeness>(attempt: (swelling: number) => Attempt): Attempt {
  const plain = attempt(0);
  if (plain.growth > -SHRINKAGE) return plain;
  const gain = attempt(TRIAL_SWELLING).growth - plain.growth;
  const swollen = gain > 0 ? attempt(Math.min((TRIAL_SWELLING * -plain.growth) / gain, 1)) : plain;
  return swollen.size >= plain.size * 0.9 ? swollen : plain;
}

/** The triangles that a model draws once each surface has its count. */
function countKept(data: ModelData, counts: ReadonlyMap<Surface, number>): number {
  const byPrimitive = data.primitives.map(({ mode, index }) => (mode === 'triangles' ? index.length / 3 : 0));
  for (const [{ parts }, count] of counts)
    for (const { primitive } of parts) byPrimitive[primitive] = count / parts.length;
  return data.lods[0].parts.reduce((sum, { primitive }) => sum + byPrimitive[primitive], 0);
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
