import { defineLayout } from '../layout.js';
import type { Appearance } from './appearance.js';

export const CROWD_PROXY = 'crowd';

/** `frame` carries the `MOTION` of the emitter's frame. `members` carries a record for each holder of a slot. */
export const CROWD_CHANNELS = { frame: 0, members: 1 } as const;

/** The words that every member's record starts with. It also says where the member was a tick ago. */
export const MEMBER = defineLayout({
  /** Floats, in the emitter's frame. */
  position: 3,
  /** Since the last tick, packed. */
  displacement: 1,
  /** A quaternion, as four signed 16-bit fractions. */
  rotation: 2,
  /** The vector part of the turn back to the last tick's rotation, packed as a displacement. */
  turn: 1,
  look: 1,
  /** Halves: the scale, then the last tick's size over this one's. */
  scale: 2,
  /** A float, before it is wrapped into the clip. */
  time: 1,
  /** A half for how far that time moved in this tick, and the particle's random as a 16-bit fraction. */
  stepAndRandom: 1,
});

/** Follows in a crowd whose clips or proportions can change. */
export const MEMBER_CHANGE = defineLayout({
  /** The look that is fading out. */
  look: 1,
  /** Floats: its time less the member's, and the seconds since the fade began. */
  timeOffset: 1,
  elapsed: 1,
  /** How far the scale's proportions moved in this tick, packed as a displacement. */
  stretch: 1,
});

/** Comes last in a crowd with colours or dynamic parameters. All are halves. */
export const MEMBER_TINT = defineLayout({ color: 2, dynamic: 2 });

/** A look is one word: the number of a baked clip, whether it loops, and the index of a mesh. */
export const LOOK = { clipMask: 0xffff, loops: 0x1_0000, meshShift: 17 } as const;

/** A time that moves by more ticks than this in one has jumped, and is not interpolated. */
export const JUMP_TICKS = 8;

/** The length of a record, and where its optional parts start, in words. 0 for one that is left out. */
export interface MemberLayout {
  stride: number;
  change: number;
  tint: number;
}

export interface CrowdDescription {
  layout: MemberLayout;
  dt: number;
  crossFade: number;
  culling: boolean;
}

/** One entry of the mesh list. */
export interface CrowdMesh extends Appearance {
  /** The id of its baked clips' proxy. */
  clips: number;
}

export type CrowdMessage = (CrowdMesh | null)[];
