import { defineCase, WHOLE_CANVAS_SIZE } from '../../harness/case.js';

export default defineCase({
  title: 'Real characters that march on the spot, all in view, from near to far',
  sizes: [1_000, 10_000],
  jsonSize: 1_000,
  variants: ['barbarian', 'barbarian-shadows', 'cesium', 'cesium-shadows'],
  needsModels: true,
  canvasSize: WHOLE_CANVAS_SIZE,
});
