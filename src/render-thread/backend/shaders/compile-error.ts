import { partsOf, type ShaderInputs } from './shader-inputs.js';

const FIRST_ERROR = /ERROR: (\d+):(\d+): (.*)/;
const QUOTED_LENGTH = 120;

/** Why a program did not link, from the driver's log, with the line in the source that its author wrote. */
export function explainFailure(log: string, inputs: ShaderInputs): string {
  const [, partNumber, lineNumber, message] = FIRST_ERROR.exec(log) ?? [];
  const [title, glsl] = partsOf(inputs)[Number(partNumber) - 1] ?? [];
  if (!glsl) return `: ${message ?? log.split('\n')[0]}`;
  const lines = glsl.trimEnd().split('\n');
  // A missing semicolon or brace is noticed only in the code that follows.
  const line = Math.min(Number(lineNumber), lines.length);
  return ` ${line < Number(lineNumber) ? 'after' : 'at'} line ${line} of ${title}: ${message}\n  ${lines[line - 1]?.trim().slice(0, QUOTED_LENGTH)}`;
}
