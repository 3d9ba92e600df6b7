import { defineLayout } from '../layout.js';

/** The number by which records and the clip table name the rest pose. Clip i of a model is i + 1. */
export const REST_CLIP = 0;

/** The table that starts a model's frame texture has one of these for each clip. */
export const CLIP_ENTRY = defineLayout({ firstFrame: 1, cellsPerSecond: 1, duration: 1, longestMove: 1 });

export interface BakedClipsDescription {
  /** The id of the model's proxy. */
  model: number;
  /** How many clips there can be, the rest pose included. */
  clipCount: number;
}

/** A clip that is ready. Its frames lie in the heap, unchanged for as long as the proxy lives. */
export interface BakedClip {
  clip: number;
  pointer: number;
  frameCount: number;
  duration: number;
  /** No vertex is further than this from the rig's `origin`, in any frame. */
  reach: number;
  /** No joint takes a vertex further than this from one frame to the next, but at a step key. */
  longestMove: number;
  /** An upright cylinder about the rig's `origin` that its joints keep every vertex in: its radius and its ends. */
  girth: number;
  bottom: number;
  top: number;
}
