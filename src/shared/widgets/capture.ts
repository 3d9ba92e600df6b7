import type { Pair } from './placement.js';

export const CAPTURE_PROXY = 'sceneCapture';

/** The pose and the lens travel as a `CAMERA_RECORD`. */
export interface CaptureMessage {
  size: Pair;
  /** The least seconds between pictures. Infinite if each must be asked for. */
  interval: number;
  antialias: boolean;
  /** The external texture that the picture fills. */
  texture: number;
  /** Asks for one picture. */
  request: boolean;
  /** Changes whenever the picture does, or may. */
  serial: number;
  /** For a new proxy: that picture, as an earlier one read it back. */
  pixels?: Uint8Array;
}

/** A picture that will not be taken again, as sRGB bytes from its bottom row. */
export interface CaptureReply {
  serial: number;
  pixels: Uint8Array;
}

/** A larger picture is not read back. */
export const MAX_KEPT_PIXELS = 2 ** 24;
