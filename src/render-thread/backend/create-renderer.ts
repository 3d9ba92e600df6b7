import {
  ACESFilmicToneMapping,
  AgXToneMapping,
  CineonToneMapping,
  LinearToneMapping,
  NeutralToneMapping,
  NoToneMapping,
  ReinhardToneMapping,
  WebGLRenderer,
} from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { RenderSettings } from '../../shared/render-settings.js';

const TONE_MAPPING = {
  none: NoToneMapping,
  linear: LinearToneMapping,
  reinhard: ReinhardToneMapping,
  cineon: CineonToneMapping,
  aces: ACESFilmicToneMapping,
  agx: AgXToneMapping,
  neutral: NeutralToneMapping,
};

/** WebKit may refuse a worker a context if the page has just used one of its own, for longer if the page is busy. */
const RETRY = { times: 30, ms: 100 };

export async function createRenderer(canvas: OffscreenCanvas, settings: RenderSettings): Promise<WebGLRenderer> {
  const { antialias, transparent: alpha, toneMapping } = settings;
  // Only with a stencil do all browsers let the canvas's depth be copied, for sprites that fade.
  const open = () =>
    canvas.getContext('webgl2', { antialias, alpha, stencil: true, powerPreference: 'high-performance' });
  let context = open();
  for (let tries = 0; !context && tries < RETRY.times; tries++) {
    await new Promise((resolve) => setTimeout(resolve, RETRY.ms));
    context = open();
  }
  if (!context) {
    const remedy = 'Use a current browser with hardware acceleration on.';
    throw new TwinloopError('NO_WEBGL2', `this browser gave no WebGL2 context to a worker. ${remedy}`);
  }
  const renderer = new WebGLRenderer({ canvas, context });
  // A frame may draw into render targets first, and its figures count them all.
  renderer.info.autoReset = false;
  renderer.toneMapping = TONE_MAPPING[toneMapping];
  return renderer;
}
