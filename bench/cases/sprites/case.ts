import { defineCase } from '../../harness/case.js';
import { FOUNTAIN_PICTURE } from '../fountain/effect.js';

export default defineCase({
  title: 'Additive sprites from a cone, with gravity, drag, and colour and size over life',
  sizes: [10_000, 100_000, 1_000_000],
  jsonSize: 100_000,
  ...FOUNTAIN_PICTURE,
});
