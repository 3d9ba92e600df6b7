import { defineCase, WHOLE_CANVAS_SIZE } from '../../harness/case.js';

export default defineCase({
  title: 'Characters that each blend a walk with a run, under an upper-body layer',
  sizes: [200],
  jsonSize: 200,
  variants: process.env.TWINLOOP_MODELS ? ['robot', 'barbarian'] : ['robot'],
  canvasSize: WHOLE_CANVAS_SIZE,
});
