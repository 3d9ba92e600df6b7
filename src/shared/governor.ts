export interface GovernorOptions {
  /** The frames a second to hold. */
  fps?: number;
  /** The least share of the canvas's width and height that is drawn. 1 keeps the pixel ratio. */
  minScale?: number;
  /** The most that `world.detail.pixelError` is multiplied by. 1 keeps the levels of detail. */
  maxErrorScale?: number;
}

export type GovernorSettings = Required<GovernorOptions>;
