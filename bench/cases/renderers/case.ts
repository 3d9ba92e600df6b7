import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'The fountain of the sprites case under each particle renderer, with no peer',
  sizes: [1_000, 100_000],
  jsonSize: 100_000,
  samePicture: false,
});
