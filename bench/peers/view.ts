export type Triple = [number, number, number];

/** Where a peer's camera stands, and what it looks at. */
export interface View {
  position: Triple;
  target: Triple;
}

export const DEFAULT_VIEW: View = { position: [0, 2, 10], target: [0, 1, 0] };

/** The lens of three.js's default camera. `fov` is in degrees. */
export const LENS = { fov: 50, near: 0.1, far: 2000 };

/** What one of our worlds has until a light is added: a white key, and a hemisphere with a dark ground. */
export const DEFAULT_LIGHTS = {
  key: { intensity: 2, position: [1, 2, 1.5] as Triple },
  fill: { intensity: 1.5, ground: 0.117 },
};

/** Our default shadow: the side of a map in texels, and how many metres from the camera it reaches. */
export const SHADOW = { mapSize: 2048, distance: 60 };

/** Metres to the side at which a camera stands in a frame. It sways, so that no contender can keep what it culled. */
export function swayAt(frame: number): number {
  return 0.2 * Math.sin(frame * 0.05);
}
