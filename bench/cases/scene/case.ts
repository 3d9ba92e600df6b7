import { defineCase } from '../../harness/case.js';

export default defineCase({
  mount: { lights: { directional: 1, point: 0, spot: 0 }, shadows: false },
  title: 'Separate meshes of 10 kinds, a tenth of them moving',
  sizes: [1_000, 5_000, 20_000],
  jsonSize: 5_000,
});
