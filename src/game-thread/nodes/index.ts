export { AIM_BONE_DEFAULTS, type AimBoneOptions, aimBone } from './aim-bone.js';
export type { BoneConstraint } from './bone-constraint.js';
export { attachCamera } from './file-cameras.js';
export { ADD_LIGHTS_DEFAULTS, type AddLightsOptions, addLights } from './file-lights.js';
export type { MeshNode, MeshNode as Socket } from './mesh-node.js';
export type { MorphInfluences } from './morph-influences.js';
export { TWO_BONE_IK_DEFAULTS, type TwoBoneIKOptions, twoBoneIK } from './two-bone-ik.js';
