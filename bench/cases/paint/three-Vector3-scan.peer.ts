import { Vector3 } from 'three';
import { dab, RADIUS } from './terrain.js';
import { defineThreeTerrain } from './three-terrain.js';

const point = new Vector3();

defineThreeTerrain(({ attributes: { position } }, colors) => () => {
  for (let vertex = 0; vertex < position.count; vertex++) {
    point.fromBufferAttribute(position, vertex);
    if (point.distanceToSquared(dab.center) <= RADIUS * RADIUS) colors.paint(vertex, dab.color);
  }
});
