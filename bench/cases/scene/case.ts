import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Separate meshes of 10 kinds, a tenth of them moving',
  sizes: [1_000, 5_000, 20_000],
  jsonSize: 5_000,
});
