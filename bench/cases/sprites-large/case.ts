import { defineCase } from '../../harness/case.js';
import { FOUNTAIN_PICTURE } from '../fountain/effect.js';

export default defineCase({
  title: 'The sprites at ten times the width, so that filling pixels is most of a whole frame',
  sizes: [10_000],
  jsonSize: 10_000,
  ...FOUNTAIN_PICTURE,
});
