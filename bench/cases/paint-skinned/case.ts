import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'A dab of paint on a skinned mesh whose pose changes every frame',
  sizes: [50_000],
  jsonSize: 50_000,
});
