const MOST_SOFTWARE_PIXELS = 500_000;

function hasGpu(): boolean {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const renderer = info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : '';
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return !/swiftshader|llvmpipe|software|basic render/i.test(renderer);
}

const query = new URLSearchParams(location.search);

/**
 * Cheaper options for `mount` where there is no GPU and the cost is in the pixels. `?load=` turns them off, and
 * `?software` turns them on, for a browser that hides what it draws with.
 */
export const SOFTWARE_OPTIONS =
  query.has('load') || (!query.has('software') && hasGpu())
    ? undefined
    : ({
        antialias: false,
        shadows: false,
        maxPixelRatio: Math.min(Math.sqrt(MOST_SOFTWARE_PIXELS / (innerWidth * innerHeight)), 1),
      } as const);
