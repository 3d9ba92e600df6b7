import { defineLayout } from '../layout.js';
import type { BatchDescription } from '../meshes/mesh-records.js';
import { MOTION } from '../pose.js';

/** `frame` carries a `CROWD_FRAME`. `members` carries a record for each holder of a slot. */
export const CROWD_CHANNELS = { frame: 0, members: 1 } as const;

/** Doubles: the `MOTION` of the emitter's frame, and the seconds of its system's time in a tick. */
export const CROWD_FRAME = defineLayout({ motion: MOTION.stride, step: 1 });

/**
 * The words that every member's record starts with. It also says where the member was a tick ago. A word costs less
 * to upload than most ways of packing it, so only the cheapest are used.
 */
export const MEMBER = defineLayout({
  /** Floats, in the emitter's frame. */
  position: 3,
  /** Since the last tick, packed. */
  displacement: 1,
  /** Quaternions, as four signed 16-bit numbers that count `1 / ROTATION_ONE`. */
  rotation: 2,
  lastRotation: 2,
  /** Floats. The time is not wrapped into the clip yet. */
  size: 1,
  time: 1,
  /** How far the time and the size moved in this tick, as the upper halves of two floats. */
  steps: 1,
  clipCode: 1,
});

export const ROTATION_ONE = 2 ** 14;

/** Follows in a crowd whose clips can change. All but the clip code are floats. */
export const MEMBER_FADE = defineLayout({
  /** The clip code that is fading out. */
  clipCode: 1,
  /** Its time less the member's. */
  timeOffset: 1,
  /** Seconds since the fade began. */
  elapsed: 1,
  /** How far the time moved in this tick, exactly. */
  step: 1,
});

/** Follows in a crowd that is not scaled alike on all axes: floats, and how far they moved in this tick, packed. */
export const MEMBER_SHAPE = defineLayout({ scale: 3, stretch: 1 });

/** Comes last in a crowd with colours or dynamic parameters. All are halves. */
export const MEMBER_TINT = defineLayout({ color: 2, dynamic: 2 });

/**
 * A clip code is the low bits of a word: the number of a baked clip, whether it loops, and the index of a mesh. In a
 * record, the particle's random lies above it. The top bits stay clear, so the word is never a NaN when read as a float.
 */
export const CLIP_CODE = {
  clipMask: 0xfff,
  loops: 0x1000,
  meshShift: 13,
  mask: 0x7_ffff,
  randomShift: 19,
  randoms: 2048,
} as const;

export const meshOf = (clipCode: number): number => (clipCode & CLIP_CODE.mask) >> CLIP_CODE.meshShift;

/** A clip code without its mesh. */
export const playbackOf = (clipCode: number): number => clipCode & (CLIP_CODE.clipMask | CLIP_CODE.loops);

/** A time that moves by more ticks than this in one has jumped, and is not interpolated. */
export const JUMP_TICKS = 8;

/** The length of a record, and where its optional parts start, in words. 0 for one that is left out. */
export interface MemberLayout {
  stride: number;
  fade: number;
  shape: number;
  tint: number;
}

export interface CrowdDescription {
  layout: MemberLayout;
  /** The most members that it can have. */
  capacity: number;
  dt: number;
  crossFade: number;
  culling: boolean;
}

/** One entry of the mesh list. */
export interface CrowdMesh extends BatchDescription {
  /** The id of its baked clips' proxy. */
  clips: number;
}

export type CrowdMessage = (CrowdMesh | null)[];
