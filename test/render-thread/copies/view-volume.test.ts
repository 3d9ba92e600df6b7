import { Object3D, PerspectiveCamera } from 'three';
import { expect, test } from 'vitest';
import { ViewVolume } from '../../../src/render-thread/copies/view-volume.js';

test('measures a distance by the longest axis of a space, from whichever side a squashed one is seen', () => {
  const space = new Object3D();
  space.scale.set(2, 2, 0.01);
  space.position.z = -10;
  space.updateMatrixWorld();
  const volume = new ViewVolume();
  volume.update(new PerspectiveCamera(), space);
  expect(volume.distanceTo(0, 0, 0)).toBeCloseTo(5);
});
