import { defineCase } from '../../harness/case.js';
import { showsSparks } from '../fountain/effect.js';

export default defineCase({
  title: 'The sprites, in systems of 100 particles each',
  sizes: [10_000, 100_000],
  jsonSize: 100_000,
  checkPicture: showsSparks,
});
