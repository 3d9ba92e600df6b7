import { defineLayout } from '../layout.js';
import { POSE } from '../pose.js';

/** Each of these proxies has the name of a host's object as its description. */
export const HOST_POSE_PROXY = 'hostPose';
export const HOST_SURFACE_PROXY = 'hostSurface';
export const HOST_PAINT_PROXY = 'hostPaint';

/** As many as fit in the feedback record, and a little fewer. */
export const MAX_HOST_OBJECTS = 2500;

/** In doubles. One for each followed object comes after the host's view in the feedback record. */
export const HOST_POSE = /* @__PURE__ */ defineLayout({ id: 1, shown: 1, pose: POSE.stride });

/** Where a mesh's vertices lie among a surface's. It holds ids, so that what the host throws away can be collected. */
export interface SurfaceRange {
  geometryId: number;
  first: number;
  count: number;
}

/** By the id of each mesh. */
export type SurfaceRanges = Record<number, SurfaceRange>;

/** The triangles of all the meshes in a host's object, in its own space. */
export interface HostSurface {
  /** The game keeps them for its paint, so the host keeps nothing for a load. */
  ranges: SurfaceRanges;
  positions: Float32Array;
  indices: Uint32Array;
  /** Linear RGBA. */
  colors: Float32Array;
}

/** A surface, or why there is none. */
export type SurfaceReply = HostSurface | string;

export interface HostPaintDescription {
  name: string;
  ranges: SurfaceRanges;
}

/** In 32-bit words. The only command of a host's paint is a list of these. */
export const PAINTED_VERTEX = /* @__PURE__ */ defineLayout({ vertex: 1, color: 4 });
