import type { UserData } from '../../shared/user-data.js';

/** Something that a file puts at one of its nodes, facing that node's -Z. */
interface Placed {
  /** Its node's name, or else its own. */
  readonly name: string;
  /** An index into `model.nodes`. */
  readonly node: number;
  /** Its node's `extras`, over its own. */
  readonly userData: Readonly<UserData>;
}

/** A light of `KHR_lights_punctual`, with the values that three.js gives it. */
export interface ModelLight extends Placed {
  readonly type: 'directional' | 'point' | 'spot';
  /** Linear RGB. */
  readonly color: readonly number[];
  readonly intensity: number;
  /** 0 is no limit. A directional light has none. */
  readonly distance: number;
  /** These two count only for a spot light. */
  readonly angle: number;
  readonly penumbra: number;
}

export interface ModelCamera extends Placed {
  readonly projection: 'perspective' | 'orthographic';
  /** Vertical, in degrees. Only a perspective camera has it. */
  readonly fov?: number;
  /** In metres. Only an orthographic camera has it. */
  readonly height?: number;
  /** Width over height, if the file states it. */
  readonly aspect?: number;
  readonly near: number;
  readonly far: number;
}

/** What a file's scene has beside its geometry. */
export interface ModelScene {
  readonly lights: readonly ModelLight[];
  readonly cameras: readonly ModelCamera[];
  readonly userData: Readonly<UserData>;
  /** Its nodes, each before those under it. Instances, coarser levels and the nodes of other scenes are left out. */
  readonly nodes: readonly number[];
}
