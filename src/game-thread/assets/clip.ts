import type { UserData } from '../../shared/user-data.js';

/** The keys of one property of one node. */
export interface ClipChannel {
  readonly node: number;
  readonly path: 'position' | 'quaternion' | 'scale' | 'weights' | 'visible';
  /** For keys of one morph weight alone, its index. */
  readonly morphTarget?: number;
  readonly interpolation: 'step' | 'linear' | 'cubic';
  /** Seconds. There is at least one. */
  readonly times: Float32Array;
  /** As in glTF: a cubic key is an in-tangent, a value and an out-tangent. */
  readonly values: Float32Array;
}

export interface ModelClip {
  readonly name: string;
  /** The time of its last key. */
  readonly duration: number;
  readonly channels: readonly ClipChannel[];
  /** Its `extras`. */
  readonly userData?: Readonly<UserData>;
}
