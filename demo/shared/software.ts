const MOST_SOFTWARE_PIXELS = 500_000;

/**
 * Cheaper options for `mount` where there is no GPU, and else nothing. The cost is then in the pixels, which the game
 * cannot lower once the canvas is made.
 */
export function softwareOptions() {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const renderer = info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : '';
  if (!/swiftshader|llvmpipe|software|basic render/i.test(renderer)) return undefined;
  const maxPixelRatio = Math.min(Math.sqrt(MOST_SOFTWARE_PIXELS / (innerWidth * innerHeight)), 1);
  return { antialias: false, shadows: false, maxPixelRatio } as const;
}
