import type { ModelData, ModelPart } from '../assets/model-data.js';
import { isDeformed } from '../assets/pose-vertices.js';
import { roundUp } from '../layout.js';
import { groupParts } from '../meshes/model-parts.js';

/**
 * Colours are not kept in the order of their vertices, but with neighbours in space next to each other. So a stroke
 * touches a few runs of pages however the mesh is numbered. A page is the unit of searching, undoing and uploading.
 */
export const PAGE_VERTICES = 64;

/** Where the paint of one part of one LOD lies. */
export interface PaintedPart {
  readonly part: ModelPart;
  readonly vertexCount: number;
  /** The number of its first vertex, counted over the parts of its LOD. */
  readonly firstVertex: number;
  /** The texel of its first colour, which starts a page. */
  firstColor: number;
  /** The texel that starts its primitive's table of places, which has four vertices to a texel. */
  firstPlace: number;
}

interface PaintedLod {
  readonly parts: readonly PaintedPart[];
  readonly byPart: ReadonlyMap<ModelPart, PaintedPart>;
  readonly vertexCount: number;
}

export interface PaintLayout {
  /** In the order of the model's. */
  readonly lods: readonly PaintedLod[];
  readonly colorTexels: number;
  readonly texels: number;
}

const layouts = new WeakMap<ModelData, PaintLayout>();

/** Both threads derive the same layout from a model, so it never travels. */
export function paintLayoutOf(model: ModelData): PaintLayout {
  const layout = layouts.get(model) ?? buildLayout(model);
  layouts.set(model, layout);
  return layout;
}

function buildLayout(model: ModelData): PaintLayout {
  let texels = 0;
  const lods = model.lods.map((lod) => {
    let total = 0;
    const parts = lod.parts.map((part) => {
      const { vertexCount } = model.primitives[part.primitive];
      total += vertexCount;
      return { part, vertexCount, firstVertex: total - vertexCount, firstColor: 0, firstPlace: 0 };
    });
    const byPart = new Map(parts.map((painted) => [painted.part, painted]));
    // Parts that are instances of one draw follow one another, so that a shader can step from each to the next.
    for (const part of groupParts(model, lod.parts, (each) => isDeformed(model, each, undefined)).flat()) {
      const painted = byPart.get(part) as PaintedPart;
      painted.firstColor = texels;
      texels += roundUp(painted.vertexCount, PAGE_VERTICES);
    }
    return { parts, byPart, vertexCount: total };
  });
  const colorTexels = texels;
  const tables: number[] = [];
  for (const painted of lods.flatMap(({ parts }) => parts)) {
    const { primitive } = painted.part;
    if (tables[primitive] === undefined) {
      tables[primitive] = texels;
      texels += Math.ceil(painted.vertexCount / 4);
    }
    painted.firstPlace = tables[primitive];
  }
  return { lods, colorTexels, texels };
}
