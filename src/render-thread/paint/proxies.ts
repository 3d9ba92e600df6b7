import { PAINT_PROXY } from '../../shared/paint/paint-records.js';
import type { ProxyRegistry } from '../core/proxy.js';
import { PaintProxy } from './paint-proxy.js';

/** Not behind `load`: it is small, and a first stroke must show in the frame of its tick. */
export const PAINT_PROXIES: ProxyRegistry = {
  [PAINT_PROXY]: (context, description) => new PaintProxy(context, description),
};
