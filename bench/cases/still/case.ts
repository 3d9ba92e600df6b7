import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Meshes that stand still: the time must not follow their number',
  sizes: [1_000, 100_000],
  jsonSize: 100_000,
});
