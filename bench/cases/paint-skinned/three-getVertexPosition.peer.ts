import { Vector3 } from 'three';
import { dab, RADIUS } from './tentacle.js';
import { defineThreeTentacle } from './three-tentacle.js';

const point = new Vector3();

defineThreeTentacle((mesh, colors) => () => {
  const { count } = mesh.geometry.attributes.position;
  for (let vertex = 0; vertex < count; vertex++) {
    mesh.getVertexPosition(vertex, point);
    if (point.distanceToSquared(dab.center) <= RADIUS * RADIUS) colors.paint(vertex, dab.color);
  }
});
