import type { WebGLRenderer } from 'three';
import type { Vitals } from '../../shared/vitals.js';

/** Counts a frame that has just been drawn, and that took `milliseconds`. */
export function recordFrame(vitals: Vitals, renderer: WebGLRenderer, milliseconds: number): void {
  vitals.add('frame', 1);
  vitals.set('drawCalls', renderer.info.render.calls);
  vitals.set('triangles', renderer.info.render.triangles);
  vitals.recordTime('render', milliseconds);
  recordMemory(vitals, renderer);
}

export function recordMemory(vitals: Vitals, { info }: WebGLRenderer): void {
  vitals.set('geometries', info.memory.geometries);
  vitals.set('textures', info.memory.textures);
  vitals.set('programs', info.programs?.length ?? 0);
}
