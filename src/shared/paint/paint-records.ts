import { defineLayout } from '../layout.js';

export const PAINT_PROXY = 'paint';

/** A mesh's paint is one array of RGBA texels: the colours, and then the table that finds a vertex's among them. */
export interface PaintDescription {
  texels: number;
}

/** In 32-bit words. The only command is this header, followed by the texels to write. */
export const PAINT_PATCH = /* @__PURE__ */ defineLayout({ firstTexel: 1, padding: 3 });
