import type { EulerOrder } from 'three';
import { checkBoolean, checkNumber, invalid, NOT_NEGATIVE, withDefaults } from '../../../shared/check.js';
import { type ByMaterial, checkSlotNames, type MaterialOverrides } from '../../appearance/material-slots.js';
import { checkModel, Model } from '../../assets/model.js';
import { EULER_ORDERS } from '../../kernels/expression/euler.js';
import { Material } from '../../materials/index.js';
import { checkMaterial } from '../../materials/use.js';
import {
  booleanProperty,
  choiceProperty,
  customProperty,
  numberProperty,
  type Property,
  type Settings,
} from '../../values/schema.js';
import { ATTRIBUTES, Attribute, attribute } from '../effect/attributes.js';
import type { FloatInput, Vec3Input } from '../effect/inputs.js';
import { colorProperty, floatProperty, pointProperty, vec3Property, vec4Property } from '../effect/properties.js';

export const MOST_MESHES = 64;
export const MOST_ANIMATIONS = 4096;
export const LIMIT_RULE = { integer: true, min: 0 };

/** The attributes that `skeletalMeshes` reads by default, besides those of `ATTRIBUTES`. */
export const CROWD_ATTRIBUTES = {
  meshIndex: /* @__PURE__ */ attribute('meshIndex', 0),
  animationIndex: /* @__PURE__ */ attribute('animationIndex', 0),
  /** A particle with 0 here is not drawn. */
  enabled: /* @__PURE__ */ attribute('enabled', 1),
  visibilityTag: /* @__PURE__ */ attribute('visibilityTag', 0),
};

export const OWN_RANDOM: FloatInput = (_, { random }) => random();

export const NO_ROTATION: Vec3Input = [0, 0, 0];

export interface CrowdMeshOptions {
  /** It may be left out if `parameter` is given. */
  model?: Model;
  /** A parameter of the system. While it holds a model, that one is drawn. */
  parameter?: string;
  /** One material in place of all the model's, or some by name or index. */
  materials?: MaterialOverrides;
  /** Parameters of the system, by material. While one holds a material, that one is drawn. */
  materialBindings?: ByMaterial<string>;
}

export interface CrowdAnimationOptions {
  /** Its name or its index in each mesh's model. */
  clip: string | number;
  loop?: boolean;
  /** Whether a particle that changes to it starts at its beginning, whatever its animation time is by then. */
  restart?: boolean;
}

export type CrowdMeshInput = Model | CrowdMeshOptions;
export type CrowdAnimationInput = string | number | CrowdAnimationOptions;

export interface MeshEntry extends Pick<CrowdMeshOptions, 'model' | 'parameter'> {
  materials: ByMaterial<Material>;
  materialBindings: ByMaterial<string>;
}

export type AnimationEntry = Required<CrowdAnimationOptions>;

export const crowdSchema = () => ({
  meshes: customProperty<readonly CrowdMeshInput[]>([], toMeshEntries),
  /** By default each model's own clips, in their order. An empty list gives the rest pose. */
  animations: customProperty<readonly CrowdAnimationInput[] | undefined>(undefined, toAnimationEntries),
  /** The most characters at once. By default the emitter's capacity. */
  limit: numberProperty(undefined, LIMIT_RULE),
  enabled: booleanProperty(true),
  /** Only particles whose `particleTag` equals it are drawn. */
  visibilityTag: floatProperty(0),
  /** Whether a particle keeps its slot. If not, the first particles take the first slots, afresh each tick. */
  byId: booleanProperty(true),
  /** Whether a particle can take a slot only in the tick of its birth. */
  onlyNewborn: booleanProperty(false),
  /** Seconds after which an idle slot is given back. */
  idleTimeout: numberProperty(5, { min: 0, max: Infinity }),
  /** Seconds over which a particle's new clip takes over from its old one. */
  crossFade: numberProperty(0.2, NOT_NEGATIVE),
  /** Whether characters outside the view are left out, one by one. */
  culling: booleanProperty(true),
  /** How far a material's vertex hook may push the surface out of a character's bounds, in metres. */
  boundsMargin: numberProperty(0, NOT_NEGATIVE),
  castShadow: booleanProperty(true),
  receiveShadow: booleanProperty(true),
  /** For each named parameter of the materials, the parameter of the system that sets it. */
  materialParameters: customProperty<Readonly<Record<string, string>>>({}, (name, value) =>
    checkRecord(name, value, checkName),
  ),

  position: vec3Property(ATTRIBUTES.position),
  /** A unit quaternion. */
  orientation: vec4Property(ATTRIBUTES.orientation),
  /** Euler angles in radians. They turn the model about its own axes, and `orientation` then turns the result. */
  rotation: anglesProperty(),
  /** By default that of a three.js `Euler` that is given as `rotation`, and else 'XYZ'. */
  rotationOrder: choiceProperty<EulerOrder | undefined>(undefined, [...EULER_ORDERS, undefined]),
  /** The particle's size multiplies it. */
  scale: vec3Property(ATTRIBUTES.scale),
  animationTime: floatProperty(ATTRIBUTES.age),
  animationIndex: floatProperty(CROWD_ATTRIBUTES.animationIndex),
  meshIndex: floatProperty(CROWD_ATTRIBUTES.meshIndex),
  particleEnabled: floatProperty(CROWD_ATTRIBUTES.enabled),
  particleTag: floatProperty(CROWD_ATTRIBUTES.visibilityTag),
  color: colorProperty(ATTRIBUTES.color),
  dynamic: vec4Property(ATTRIBUTES.dynamic),
  /** From 0 to 1, for a material's hooks. */
  random: floatProperty(OWN_RANDOM),
});

export type CrowdSettings = Settings<ReturnType<typeof crowdSchema>>;

export function toMeshEntries(name: string, meshes: unknown): MeshEntry[] {
  return checkList(name, meshes, MOST_MESHES).map((mesh, index) => {
    const label = `mesh ${index} in ${name}`;
    const isOptions = typeof mesh === 'object' && !(mesh instanceof Model) && !(mesh instanceof Promise);
    const options = (isOptions ? mesh : { model: mesh }) as CrowdMeshOptions;
    const all = withDefaults(label, options, { materials: {}, materialBindings: {} }, ['model', 'parameter']);
    const { model, parameter } = all;
    const overrides = all.materials instanceof Material ? { '*': all.materials } : all.materials;
    const materials = checkRecord(`the materials of ${label}`, overrides, checkSkinnedMaterial);
    const materialBindings = checkRecord(`the materialBindings of ${label}`, all.materialBindings, checkName);
    if (parameter !== undefined) checkName(`the parameter of ${label}`, parameter);
    if (parameter === undefined || model !== undefined) {
      checkSlotNames(checkModel(label, model), { ...materials, ...materialBindings });
    }
    return { model, parameter, materials, materialBindings };
  });
}

export function toAnimationEntries(name: string, animations: unknown): AnimationEntry[] | undefined {
  if (animations === undefined) return undefined;
  return checkList(name, animations, MOST_ANIMATIONS).map((animation, index) => {
    const label = `animation ${index} in ${name}`;
    const options = (typeof animation === 'object' ? animation : { clip: animation }) as CrowdAnimationOptions;
    const { clip, loop, restart } = withDefaults(label, options, { loop: true, restart: false }, ['clip']);
    if (typeof clip !== 'string') checkNumber(`the clip of ${label}, if not a name,`, clip, LIMIT_RULE);
    return { clip, loop: checkBoolean('loop', loop), restart: checkBoolean('restart', restart) };
  });
}

/** Every model must have every animation. */
export function checkClips(meshes: readonly MeshEntry[], animations: readonly AnimationEntry[] = []): void {
  for (const { model } of meshes) for (const { clip } of animations) model?.clipIndex(clip);
}

export function checkSkinnedMaterial(name: string, material: unknown): Material {
  return checkMaterial(name, material, 'skinned');
}

/** One angle would stand for all three, where a heading is meant. */
function anglesProperty(): Property<Vec3Input> {
  const base = pointProperty(NO_ROTATION);
  const check = (name: string, value: unknown) => {
    if (!(value instanceof Attribute && value.initial.length === 1)) return base.check(name, value);
    throw invalid(name, 'three angles, such as [0, heading, 0]', value.name);
  };
  return { ...base, check };
}

function checkRecord<Value>(name: string, record: unknown, check: (name: string, value: unknown) => Value) {
  if (typeof record !== 'object' || record === null) throw invalid(name, 'an object', record);
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, check(`${name}.${key}`, value)]));
}

function checkList(name: string, list: unknown, most: number): unknown[] {
  if (Array.isArray(list) && list.length <= most) return Array.from(list);
  throw invalid(name, `an array of at most ${most}`, list);
}

function checkName(name: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw invalid(name, 'the name of a parameter of the particle system', value);
}
