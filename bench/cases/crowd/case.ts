import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Skinned characters of 24 bones that walk, turn, die and are born',
  sizes: [200, 2_000, 10_000],
  jsonSize: 10_000,
  countTolerance: 0.08,
  // Chance decides how many of a small crowd are near the camera.
  pictureTolerance: { coverage: 0.2, color: 12 },
});
