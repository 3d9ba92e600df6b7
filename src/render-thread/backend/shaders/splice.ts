import { REVISION } from 'three';
import { TwinloopError } from '../../../shared/errors.js';

/** As `source.replace`, for a source that is three's. Another version of three may lack the anchor, which is an error. */
export function splice(source: string, anchor: string | RegExp, replacement: string | (() => string)): string {
  const found = typeof anchor === 'string' ? source.includes(anchor) : source.search(anchor) >= 0;
  if (found) return source.replace(anchor, replacement as string);
  const remedy = 'Install the version of three that twinloop names.';
  throw new TwinloopError('RENDERER_FAILED', `three r${REVISION} has no ${anchor} where it is expected. ${remedy}`);
}
