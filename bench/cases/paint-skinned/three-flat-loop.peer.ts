import { dab, RADIUS } from './tentacle.js';
import { defineThreeTentacle } from './three-tentacle.js';

// Skins each vertex by hand over typed arrays. The mesh is bound at the origin, so the bones' matrices are all there is.
defineThreeTentacle(({ geometry, skeleton }, colors) => {
  const flatten = (name: string) => {
    const attribute = geometry.attributes[name];
    const { count, itemSize } = attribute;
    return Float32Array.from({ length: count * itemSize }, (_, at) =>
      attribute.getComponent(Math.floor(at / itemSize), at % itemSize),
    );
  };
  const [positions, joints, weights] = [
    flatten('position'),
    new Uint16Array(flatten('skinIndex')),
    flatten('skinWeight'),
  ];
  return () => {
    skeleton.update();
    const bones = skeleton.boneMatrices as Float32Array;
    const { center, color } = dab;
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      const x = positions[vertex * 3];
      const y = positions[vertex * 3 + 1];
      const z = positions[vertex * 3 + 2];
      let dx = -center.x;
      let dy = -center.y;
      let dz = -center.z;
      for (let influence = vertex * 4; influence < vertex * 4 + 4; influence++) {
        const at = joints[influence] * 16;
        const weight = weights[influence];
        dx += weight * (bones[at] * x + bones[at + 4] * y + bones[at + 8] * z + bones[at + 12]);
        dy += weight * (bones[at + 1] * x + bones[at + 5] * y + bones[at + 9] * z + bones[at + 13]);
        dz += weight * (bones[at + 2] * x + bones[at + 6] * y + bones[at + 10] * z + bones[at + 14]);
      }
      if (dx * dx + dy * dy + dz * dz <= RADIUS * RADIUS) colors.paint(vertex, color);
    }
  };
});
