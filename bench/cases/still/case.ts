import { defineCase } from '../../harness/case.js';

export default defineCase({
  mount: { lights: { directional: 1, point: 0, spot: 0 }, shadows: false },
  title: 'Meshes that stand still: the time must not follow their number',
  sizes: [1_000, 100_000],
  jsonSize: 100_000,
});
