import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Meshes with a material each, a tenth of them moving',
  sizes: [100, 1_000, 5_000],
  jsonSize: 1_000,
});
