import { MathUtils, Vector3 } from 'three';
import {
  type AnimationLayer,
  aimBone,
  type BoneConstraint,
  type ClipBlend,
  type Model,
  SkeletalMesh,
  type World,
} from 'twinloop/game';
import { createTrail } from './effects.js';
import type { Rig } from './rig.js';

export type Weapon = keyof Rig['weapons'];

export const FULL_HEALTH = 100;
const TOP_SPEED = 4.8;
const NECK_ANGLE = 0.8;
const wanted = new Vector3();

export interface HeroListeners {
  blow(weapon: Weapon): void;
  footfall(): void;
  fallen(): void;
}

/** One mesh: a blend moves the legs, a layer attacks above the waist, another adds a flinch, and the head aims last. */
export class Hero {
  readonly mesh: SkeletalMesh;
  readonly gaze: BoneConstraint;
  health = FULL_HEALTH;
  weapon: Weapon = 'light';
  attacking = false;
  private readonly gait: ClipBlend;
  private readonly arms: AnimationLayer;
  private readonly flinch: AnimationLayer;
  private readonly trail = createTrail();
  private readonly velocity = new Vector3();

  constructor(
    world: World,
    model: Model,
    private readonly rig: Rig,
    on: HeroListeners,
  ) {
    const { clips, groundSpeed, weapons } = rig;
    const mesh = world.add(new SkeletalMesh(model.with({ hide: [rig.helmet, ...rig.unused] })));
    this.mesh = mesh;
    this.gait = mesh.createBlend({ [clips.idle]: 0, [clips.walk]: groundSpeed.walk, [clips.run]: groundSpeed.run });
    this.arms = mesh.addLayer({ name: 'arms', root: rig.waist });
    this.flinch = mesh.addLayer({ name: 'flinch', root: rig.waist, additive: true });
    this.gaze = aimBone(mesh, { bone: rig.head, maxAngle: NECK_ANGLE + 0.4 });

    mesh.onTime(clips.run, rig.footfalls, on.footfall);
    mesh.onFinish(on.fallen);
    for (const weapon of ['light', 'heavy'] as const) {
      this.arms.onTime(weapons[weapon].clip, weapons[weapon].lands, () => this.attacking && on.blow(weapon));
    }
    this.arms.onFinish(() => this.endAttack());
    this.flinch.onFinish(() => this.flinch.stop(0.1));
  }

  get alive(): boolean {
    return this.health > 0;
  }

  /** Stands it up, facing +Z. */
  reset(position: Vector3): void {
    this.health = FULL_HEALTH;
    this.velocity.set(0, 0, 0);
    this.gait.value = 0;
    this.gaze.weight = 1;
    this.mesh.rotation.y = 0;
    this.mesh.play(this.gait).teleport(position);
    this.wield('light');
  }

  wield(weapon: Weapon): void {
    const { weapons } = this.rig;
    this.weapon = weapon;
    for (const [name, { node }] of Object.entries(weapons)) this.mesh.node(node).visible = name === weapon;
    this.mesh.node(weapons[weapon].node).add(this.trail);
    this.trail.position.y = weapons[weapon].length;
    this.endAttack();
  }

  attack(): void {
    if (this.attacking) return;
    this.attacking = true;
    this.arms.play(this.rig.weapons[this.weapon].clip, { loop: false, fade: 0.08 });
    this.trail.activate();
  }

  /** `move` lies on the ground, and is up to 1 long. An attack turns the body to `aimHeading`, and so does `aiming` at a stand. */
  run(dt: number, move: Vector3, aimHeading: number, aiming: boolean): void {
    const { mesh, velocity } = this;
    velocity.lerp(wanted.copy(move).multiplyScalar(TOP_SPEED), 1 - Math.exp(-9 * dt));
    mesh.position.addScaledVector(velocity, dt);
    this.gait.value = velocity.length();
    mesh.speed = Math.max(this.gait.value / this.rig.groundSpeed.run, 1);

    const stands = !this.attacking && move.lengthSq() === 0;
    if (stands && !aiming) return;
    const heading = this.attacking || stands ? aimHeading : Math.atan2(move.x, move.z);
    let turn = MathUtils.euclideanModulo(heading - mesh.rotation.y + Math.PI, 2 * Math.PI) - Math.PI;
    // At a stand, the body takes only the part of a turn that the neck cannot.
    if (stands) turn -= MathUtils.clamp(turn, -NECK_ANGLE, NECK_ANGLE);
    mesh.rotation.y += turn * (1 - Math.exp(-16 * dt));
  }

  hurt(damage: number): void {
    if (!this.alive) return;
    this.health = Math.max(this.health - damage, 0);
    if (this.alive) {
      this.flinch.play(this.rig.clips.flinch, { loop: false });
      return;
    }
    this.endAttack();
    this.gaze.weight = 0;
    this.mesh.play(this.rig.clips.fall, { loop: false, fade: 0.1 });
  }

  private endAttack(): void {
    this.attacking = false;
    this.arms.stop(0.2);
    this.trail.deactivate();
  }
}
