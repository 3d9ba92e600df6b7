import type { WebGLRenderer } from 'three';
import { glOf } from '../renderer-access.js';
import { partsOf, type ShaderInputs } from './shader-inputs.js';

/** The part of three's program object that its types leave out. */
export interface ThreeProgram {
  program: WebGLProgram;
  vertexShader: WebGLShader;
  fragmentShader: WebGLShader;
  isReady(): boolean;
}

const FIRST_ERROR = /ERROR: (\d+):(\d+): (.*)/;
const QUOTED_LENGTH = 120;

/** Why a program did not link, with the line in the source that its author wrote. Undefined if it did link. */
export function findFailure(renderer: WebGLRenderer, program: ThreeProgram, inputs: ShaderInputs): string | undefined {
  const gl = glOf(renderer);
  if (gl.getProgramParameter(program.program, gl.LINK_STATUS) || gl.isContextLost()) return undefined;
  const logs = [program.vertexShader, program.fragmentShader].map((shader) => gl.getShaderInfoLog(shader));
  const log = [...logs, gl.getProgramInfoLog(program.program)].join('\n').replaceAll('\0', '').trim();
  const [, partNumber, lineNumber, message] = FIRST_ERROR.exec(log) ?? [];
  const [title, glsl] = partsOf(inputs)[Number(partNumber) - 1] ?? [];
  if (!glsl) return `: ${message ?? log.split('\n')[0]}`;
  const lines = glsl.trimEnd().split('\n');
  // A missing semicolon or brace is noticed only in the code that follows.
  const line = Math.min(Number(lineNumber), lines.length);
  return ` ${line < Number(lineNumber) ? 'after' : 'at'} line ${line} of ${title}: ${message}\n  ${lines[line - 1]?.trim().slice(0, QUOTED_LENGTH)}`;
}
