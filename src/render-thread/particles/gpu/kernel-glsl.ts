import { type GpuKernel, TEXEL } from '../../../shared/particles/gpu/effect.js';
import { SCENE_HIT_GLSL } from './depth-probe.js';

/** The shader that runs a kernel of `layers` layers, and writes `count` of them from `first`. */
export function kernelGlsl({ glsl, numbers }: GpuKernel, layers: number, first: number, count: number): string {
  const each = (length: number, write: (index: number) => string) => Array.from({ length }, (_, at) => write(at));
  return /* glsl */ `
uniform usampler2DArray state, source;
uniform usampler2D tables;
uniform uvec4 numbers[${numbers.length / TEXEL}];
uniform uint zero;
uvec4 ${each(layers, (layer) => `layer${layer} = uvec4(0)`)};
${each(count, (output) => `layout(location = ${output}) out uvec4 output${output};`).join('\n')}
uvec4 fetchState(int layer) { return fetchLayer(state, place, layer); }
uvec4 fetchSource(int slot, int layer) { return fetchLayer(source, slot, layer); }
uint fetchTable(uint address) { return texelFetch(tables, texelOf(int(address >> 4)), 0)[address >> 2 & 3u]; }
${glsl.includes('sceneHit') ? SCENE_HIT_GLSL : ''}
${glsl}
void main() {
  locate();
  run();
  ${each(count, (output) => `output${output} = layer${first + output};`).join('\n')}
}`;
}
