import { checkText } from '../../shared/check.js';
import { numberIn } from '../values/schema.js';

export const MAX_TEXT_LENGTH = 10_000;
/** Layout is done in single precision, which counts pixels well this far. */
export const MAX_PIXELS = 1_000_000;

export const checkPixels = numberIn({ min: 0, max: MAX_PIXELS });
export const checkString = (name: string, value: unknown) => checkText(name, value, MAX_TEXT_LENGTH);
