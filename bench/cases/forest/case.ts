import { defineCase, WHOLE_CANVAS_SIZE } from '../../harness/case.js';

export default defineCase({
  title: 'Copies of three real models of 2,900 to 4,700 triangles, from near to far, about half of them in view',
  sizes: [20_000],
  jsonSize: 20_000,
  needsModels: true,
  canvasSize: WHOLE_CANVAS_SIZE,
});
