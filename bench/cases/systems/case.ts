import { defineCase } from '../../harness/case.js';
import { FOUNTAIN_PICTURE } from '../fountain/effect.js';

export default defineCase({
  title: 'The sprites, in systems of 100 particles each',
  sizes: [10_000, 100_000],
  jsonSize: 100_000,
  ...FOUNTAIN_PICTURE,
});
