import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Instances that all move and turn in every tick',
  sizes: [5_000, 50_000, 200_000],
  jsonSize: 50_000,
});
