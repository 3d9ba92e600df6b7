import { defineCase } from '../../harness/case.js';
import { FOUNTAIN_PICTURE } from '../fountain/effect.js';

export default defineCase({
  title: 'The sprites, stirred by curl noise or by the noise that each peer has',
  sizes: [10_000, 100_000, 1_000_000],
  jsonSize: 100_000,
  ...FOUNTAIN_PICTURE,
});
