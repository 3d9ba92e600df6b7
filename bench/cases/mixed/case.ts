import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Particles, and for every hundred a character, five meshes and ten lines',
  sizes: [10_000, 100_000],
  jsonSize: 100_000,
});
