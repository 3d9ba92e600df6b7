import { defineLayout } from '../layout.js';
import { POINT } from './emitter-batch.js';

export const RIBBONS_PROXY = 'ribbons';

/** In words. Points that follow one another are joined if they have the same emitter and the same `strip`. */
export const RIBBON_POINT = defineLayout({ point: POINT.stride, along: 1, strip: 1 });
