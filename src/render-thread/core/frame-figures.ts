import type { WebGLRenderer } from 'three';
import type { Vitals } from '../../shared/vitals.js';

/** Counts a frame that has just been drawn, and that took `milliseconds`. */
export function recordFrame(vitals: Vitals, { info }: WebGLRenderer, milliseconds: number): void {
  vitals.add('frame', 1);
  vitals.set('drawCalls', info.render.calls);
  vitals.set('triangles', info.render.triangles);
  vitals.set('geometries', info.memory.geometries);
  vitals.set('textures', info.memory.textures);
  vitals.set('programs', info.programs?.length ?? 0);
  vitals.recordTime('render', milliseconds);
}
