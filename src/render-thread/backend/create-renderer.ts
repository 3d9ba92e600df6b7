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

export function createRenderer(canvas: OffscreenCanvas, settings: RenderSettings): WebGLRenderer {
  const { antialias, transparent: alpha, toneMapping } = settings;
  // Only with a stencil do all browsers let the canvas's depth be copied, for sprites that fade.
  const context = canvas.getContext('webgl2', { antialias, alpha, stencil: true, powerPreference: 'high-performance' });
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
