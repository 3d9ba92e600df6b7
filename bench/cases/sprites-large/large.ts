/** About 34 pixels wide at birth, in a whole frame. */
export const LARGE = { spriteSize: 0.5 };
