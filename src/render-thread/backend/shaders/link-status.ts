import type { WebGLRenderer } from 'three';
import { glOf } from '../renderer-access.js';

/** The part of three's program object that its types leave out. */
export interface ThreeProgram {
  program: WebGLProgram;
  vertexShader: WebGLShader;
  fragmentShader: WebGLShader;
  isReady(): boolean;
}

/** The driver's log of a program that did not link. Undefined if it did. */
export function findFailureLog(renderer: WebGLRenderer, program: ThreeProgram): string | undefined {
  const gl = glOf(renderer);
  if (gl.getProgramParameter(program.program, gl.LINK_STATUS) || gl.isContextLost()) return undefined;
  const logs = [program.vertexShader, program.fragmentShader].map((shader) => gl.getShaderInfoLog(shader));
  return [...logs, gl.getProgramInfoLog(program.program)].join('\n').replaceAll('\0', '').trim();
}
