import { DynamicMaterial, type Material, Texture } from '../materials/index.js';
import type { Rgba } from '../values/color.js';
import { serialOf } from '../values/serial.js';

/** The values that a mesh carries in its record, and by which the shader multiplies its material's. */
export interface Finish {
  color: Rgba;
  roughness: number;
  metalness: number;
}

/** A material as one of a family: those that differ only in their finish, and so can share a draw. */
export interface FamilyMember extends Finish {
  /** Equal for the whole family. */
  readonly key: string;
  /** What draws the whole family, if this member is the first of a batch. */
  neutral?: Material;
  /** Only for a dynamic material, whose meshes each have a member of their own. */
  stopFollowing?(): void;
}

const NEUTRAL = { color: [1, 1, 1, 1], opacity: 1, roughness: 1, metalness: 1 } as const;

export const NEUTRAL_FINISH: Finish = NEUTRAL;

/** A change is written to each of this many meshes at most. The rest share one batch, whose uniforms change once. */
const MOST_FOLLOWERS = 8;

const members = new WeakMap<Material, FamilyMember>();

/** None for several materials, or for one whose hooks could tell the difference. */
export function familyMemberOf(materials: readonly Material[]): FamilyMember | undefined {
  const [material] = materials;
  if (!material?.source.isPlain || materials.some((other) => other !== material)) return undefined;
  if (material instanceof DynamicMaterial) {
    return material.resources.size < MOST_FOLLOWERS ? describe(material) : undefined;
  }
  if (!members.has(material)) members.set(material, describe(material));
  return members.get(material);
}

/** Keeps `member` in step with a dynamic material, and tells `onChange` whether that is still of the same family. */
export function followMaterial(member: FamilyMember, material: Material, onChange: (stays: boolean) => void): void {
  if (!(material instanceof DynamicMaterial)) return;
  const follower = {
    valueChanged(name: string) {
      Object.assign(member, finishOf(material));
      onChange(name in NEUTRAL);
    },
    relink: () => onChange(false),
  };
  material.resources.add(follower);
  member.stopFollowing = () => material.resources.delete(follower);
}

/** The materials that draw the whole family of `member`, given its own. */
export function withNeutralFinish(member: FamilyMember, materials: readonly Material[]): Material[] {
  const neutral = member.neutral ?? materials[0].instance(NEUTRAL);
  member.neutral = neutral;
  return materials.map(() => neutral);
}

function describe(material: Material): FamilyMember {
  const { id, layout } = material.resolve('high');
  const shared = [...layout.builtIn, ...layout.textures]
    .filter((name) => !(name in NEUTRAL))
    .map((name) => material.peek(name))
    .map((value) => (value instanceof Texture ? serialOf(value) : value));
  return { key: `${id} ${JSON.stringify(material.source.traits)} ${shared}`, ...finishOf(material) };
}

function finishOf(material: Material): Finish {
  const number = (name: string) => material.peek(name) as number;
  const [red, green, blue, alpha] = material.peek('color') as Rgba;
  return {
    color: [red, green, blue, alpha * number('opacity')],
    roughness: number('roughness'),
    metalness: number('metalness'),
  };
}
