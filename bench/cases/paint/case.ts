import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: "A dab of paint on 1% of a terrain's vertices, with its upload",
  sizes: [1_000_000],
  jsonSize: 1_000_000,
});
