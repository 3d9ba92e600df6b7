import type { EulerOrder } from 'three';
import { checkChoice, invalid } from '../../../shared/check.js';
import { axisAngle, multiplyQuaternions } from './functions.js';
import { floatConstant } from './node.js';
import { Vec3, type Vec4 } from './values.js';

export const EULER_ORDERS: readonly EulerOrder[] = ['XYZ', 'YXZ', 'ZXY', 'ZYX', 'YZX', 'XZY'];

/**
 * The quaternion of three angles in radians, as three's `setFromEuler` gives it.
 *
 * @example
 * meshes({ model, orientation: (p) => fromEuler(vec3(0, p.age, 0.3), 'YXZ') });
 */
export function fromEuler(angles: Vec3, order: EulerOrder = 'XYZ'): Vec4 {
  if (!(angles instanceof Vec3)) throw invalid('the angles of fromEuler()', 'a Vec3, such as vec3(x, y, z)', angles);
  const turns = Array.from(checkChoice('the order of fromEuler()', order, EULER_ORDERS), (letter) => {
    const axis = 'XYZ'.indexOf(letter);
    return axisAngle(new Vec3([0, 1, 2].map((each) => floatConstant(Number(each === axis)))), angles.components[axis]);
  });
  return turns.reduce((first, second) => multiplyQuaternions(first, second));
}
