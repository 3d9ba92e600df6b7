import { Matrix4 } from 'three';
import { show } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { Model } from '../../assets/model.js';
import { posePositions } from '../../assets/pose.js';

export const TRIANGLE_FLOATS = 9;
/** Every copy of a part counts, so a small file can hold a great many. */
const MAX_TRIANGLES = 8_388_608;

/** The corners of every triangle of a model's LOD 0 at rest, anticlockwise from the front. `user` names the asker. */
export function trianglesOf(model: Model, user: string): Float32Array {
  const parts = model.lods[0].parts.filter(({ primitive }) => model.primitives[primitive].mode === 'triangles');
  const cornerCount = parts.reduce((sum, { primitive }) => sum + model.primitives[primitive].index.length, 0);
  if (cornerCount === 0)
    throw new TwinloopError('INVALID_ARGUMENT', `${user} needs triangles, and model "${model.name}" has none.`);
  if (cornerCount > MAX_TRIANGLES * 3) {
    const cause = `${user} takes at most ${MAX_TRIANGLES} triangles, and model ${show(model.name)} has ${cornerCount / 3}`;
    throw new TwinloopError('LIMIT_REACHED', `${cause}. Give it a simpler model.`);
  }
  const corners = new Float32Array(cornerCount * 3);
  let next = 0;
  for (const part of parts) {
    const { index, vertexCount } = model.primitives[part.primitive];
    const positions = posePositions(model, part, undefined, new Float32Array(vertexCount * 3));
    const mirrored = new Matrix4().fromArray(model.restMatrices, part.node * 16).determinant() < 0;
    for (let corner = 0; corner < index.length; corner++) {
      const vertex = index[mirrored ? corner + 2 - 2 * (corner % 3) : corner];
      for (let axis = 0; axis < 3; axis++) corners[next++] = positions[vertex * 3 + axis];
    }
  }
  return corners;
}
