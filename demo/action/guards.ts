import { Vector3 } from 'three';
import {
  ATTRIBUTES,
  atan2,
  attribute,
  CROWD_ATTRIBUTES,
  type Crowd,
  color,
  crowdOf,
  type EmitterHandle,
  emitter,
  exp,
  float,
  type Model,
  Panel,
  ParticleSystem,
  type ProgressBar,
  parameter,
  progressBar,
  range,
  separation,
  skeletalMeshes,
  updateModule,
  type Vec3,
  vec3,
  vec4,
  type World,
} from 'twinloop/game';
import { BEACON, YARD } from './castle.js';
import type { Rig } from './rig.js';

export const MOST_GUARDS = 40;
export const GUARD_HEALTH = 100;
const BODY_RADIUS = 0.45;
const STRIKING_DISTANCE = 1.4;
/** By their places in `animations`. */
const CLIP = { idle: 0, run: 1, attack: 2, fall: 3 };

const HEALTH = attribute('health', GUARD_HEALTH);
const HEADING = attribute('heading', 0);
const FLASH = attribute('flash', 0);
const HERO = parameter('hero', [0, 0, 0]);

/** Chooses each guard's clip, and runs it at the hero while the alarm is raised. */
const hunt = (pace: number) =>
  updateModule('hunt', (p, { dt, random }) => {
    const clip = p.get(CROWD_ATTRIBUTES.animationIndex);
    const toHero = vec3(HERO).sub(p.position);
    const fallen = p.get(HEALTH).le(0);
    // One that has begun to strike goes on from further off, so that the clips do not flicker.
    const reach = clip.eq(CLIP.attack).select(STRIKING_DISTANCE + 0.4, STRIKING_DISTANCE);
    const hunting = toHero.length().lt(reach).select(CLIP.attack, CLIP.run);
    const next = fallen.select(CLIP.fall, float(parameter('alarm', 0)).gt(0).select(hunting, CLIP.idle));
    const speed = next.eq(CLIP.run).select(random().mul(0.4).add(0.6).mul(pace), 0);
    clip.assign(next);
    p.velocity.assign(
      toHero
        .normalize()
        .mul(speed)
        .mix(p.velocity, exp(dt.mul(-6))),
    );
    p.get(HEADING).assign(fallen.select(p.get(HEADING), atan2(toHero.x, toHero.z)));
    p.get(FLASH).assign(p.get(FLASH).sub(dt.mul(6)).max(0));
  });

const keepInYard = updateModule(
  'keepInYard',
  (p) => {
    const keepOff = (center: Vec3, radius: number) => {
      const away = p.position.sub(center);
      const overlap = float(radius + BODY_RADIUS)
        .sub(away.length())
        .max(0);
      p.position.assign(p.position.add(away.normalize().mul(overlap)));
    };
    keepOff(vec3(HERO), BODY_RADIUS);
    keepOff(vec3(0, 0, BEACON.z), BEACON.radius);
    const side = YARD.halfWidth - BODY_RADIUS;
    p.position.assign(p.position.clamp(vec3(-side, 0, BODY_RADIUS - YARD.depth), vec3(side, 0, -0.65 - BODY_RADIUS)));
  },
  { late: true },
);

function defineGuards(model: Model, { clips, weapons, helmet, unused, groundSpeed }: Rig) {
  const flashing = model.with({
    materials: (material) => material.extend({ surface: 'surface.emissive += surface.dynamic.x;' }),
  });
  const hide = [weapons.heavy.node, ...unused];
  return emitter({
    name: 'guards',
    capacity: MOST_GUARDS,
    attributes: [HEALTH, FLASH],
    init: [color(range('#ff6f7d', '#c58bff'))],
    update: [hunt(groundSpeed.run), keepInYard, separation({ radius: 1.15, strength: 120, level: true })],
    render: [
      skeletalMeshes({
        meshes: [flashing.with({ hide }), flashing.with({ hide: [...hide, helmet] })],
        meshIndex: (p) =>
          p
            .get(HEALTH)
            .le(GUARD_HEALTH / 2)
            .select(1, 0),
        animations: [
          clips.idle,
          clips.run,
          { clip: weapons.heavy.clip, restart: true },
          { clip: clips.fall, loop: false, restart: true },
        ],
        animationTime: (p, { random }) => p.age.add(random().mul(3)),
        rotation: (p) => vec3(0, p.get(HEADING), 0),
        dynamic: (p) => vec4(p.get(FLASH), 0, 0, 0),
      }),
    ],
  });
}

const place = new Vector3();

/** The enemies: a crowd that a kernel steers, and whose members game code knows by their ids. */
export class Guards {
  readonly system: ParticleSystem;
  readonly crowd: Crowd;
  /** Of each guard that stands, by its id. */
  readonly bars = new Map<number, { panel: Panel; bar: ProgressBar }>();
  private readonly particles: EmitterHandle;

  /** `onBlow` gets the place of a guard whose attack lands. */
  constructor(world: World, model: Model, rig: Rig, onBlow: (from: Vector3) => void) {
    this.system = world.add(new ParticleSystem([defineGuards(model, rig)]));
    this.particles = this.system.emitter();
    this.crowd = crowdOf(this.system);
    const { clip, lands } = rig.weapons.heavy;
    this.crowd.onTime(clip, lands, ({ id }) => onBlow(this.positionOf(id)));
    this.crowd.onFinish(({ id }) => this.particles.kill(id));
  }

  get standing(): number {
    return this.bars.size;
  }

  /** Lines them up in ranks behind the beacon. */
  muster(count: number): void {
    for (let index = 0; index < count; index++) {
      const position = [((index % 8) - 3.5) * 1.5, 0, BEACON.z - 2 - 1.5 * Math.floor(index / 8)];
      const [id] = this.particles.spawn(1, { position });
      const bar = progressBar({ value: 1, color: '#6fe08a', height: 12 });
      const panel = new Panel({ content: bar, drawSize: [80, 12], width: 0.75, faceCamera: true, interactive: false });
      this.crowd.attach(id, panel, { inheritRotation: false }).position.y = 2.05;
      this.bars.set(id, { panel, bar });
    }
  }

  /** The bars leave the world with their guards. */
  clear(): void {
    this.system.clear();
    this.bars.clear();
  }

  hunt(hero: Vector3, alarm: boolean): void {
    this.system.setParameter('hero', hero);
    this.system.setParameter('alarm', Number(alarm));
  }

  positionOf(id: number, target = place): Vector3 {
    return target.fromArray(this.particles.get(id, ATTRIBUTES.position) ?? [0, 0, 0]);
  }

  /** Hurts all within `radius` and shoves them away from `from`. `onHit` gets the place of each. */
  strike(
    center: Vector3,
    from: Vector3,
    blow: { radius: number; damage: number; shove: number },
    onHit: (at: Vector3) => void,
  ): void {
    const { particles } = this;
    for (const [id, { panel, bar }] of this.bars) {
      const at = this.positionOf(id);
      if (at.distanceTo(center) > blow.radius + BODY_RADIUS) continue;
      const health = Math.max((particles.get(id, HEALTH) ?? 0) - blow.damage, 0);
      particles.set(id, HEALTH, health);
      particles.set(id, FLASH, 0.6);
      particles.set(id, ATTRIBUTES.velocity, at.clone().sub(from).setLength(blow.shove));
      bar.set({ value: health / GUARD_HEALTH, color: health > GUARD_HEALTH / 2 ? '#ffd24a' : '#ff5a5a' });
      onHit(at);
      if (health > 0) continue;
      panel.visible = false;
      this.bars.delete(id);
    }
  }
}
