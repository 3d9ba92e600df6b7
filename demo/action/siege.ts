import { Object3D, Vector3 } from 'three';
import type { Model, World } from 'twinloop/game';
import { ChaseCamera } from './chase-camera.js';
import { Controls } from './controls.js';
import { createImpacts } from './effects.js';
import { Guards, MOST_GUARDS } from './guards.js';
import { FULL_HEALTH, Hero, type Weapon } from './hero.js';
import { addHud } from './hud.js';
import { Level } from './level.js';
import { addPauseMenu } from './pause-menu.js';
import type { Rig } from './rig.js';

/** A blow hurts all within `radius` of a point that is `ahead` of the hero. */
export const BLOWS = {
  light: { ahead: 0.9, radius: 1.1, damage: 35, shove: 5 },
  heavy: { ahead: 1.2, radius: 1.4, damage: 60, shove: 11 },
};
const GUARD_BLOW = { reach: 1.8, damage: 5 };
const HERO_RADIUS = 0.45;
const GATE_REACH = 8;
const HIT_STOP_SECONDS = 0.06;
const SECONDS_BETWEEN_WAVES = 3;

const move = new Vector3();
const point = new Vector3();

/** The whole game, for any character that a `Rig` describes. */
export class Siege {
  readonly level: Level;
  readonly hero: Hero;
  readonly guards: Guards;
  readonly menu: ReturnType<typeof addPauseMenu>;
  wave = 0;
  private readonly hud: ReturnType<typeof addHud>;
  private readonly camera: ChaseCamera;
  private readonly controls: Controls;
  private readonly impacts = createImpacts();
  private hitStopEnds = 0;
  private lull = 0;

  constructor(
    private readonly world: World,
    castle: Model,
    character: Model,
    rig: Rig,
  ) {
    world.add(this.impacts);
    this.level = new Level(world, castle);
    this.hero = new Hero(world, character, rig, {
      blow: (weapon) => this.landBlow(weapon),
      footfall: () => this.impacts.emitter('dust').spawn(4, { position: this.hero.mesh.position }),
      fallen: () => world.pause(),
    });
    this.guards = new Guards(world, character, rig, (from) => {
      if (from.distanceTo(this.hero.mesh.position) < GUARD_BLOW.reach) this.hero.hurt(GUARD_BLOW.damage);
    });
    this.camera = new ChaseCamera(world, this.level);
    this.controls = new Controls(world);
    // The menu comes first, so that a gamepad's focus starts in it.
    this.menu = addPauseMenu(world, { isOver: () => !this.hero.alive, restart: () => this.restart() });
    this.hud = addHud(world, rig, { wield: (weapon) => this.hero.wield(weapon), openGate: () => this.openGate() });
    this.restart();
    world.onTick((dt) => this.update(dt));
  }

  private restart(): void {
    this.level.gateOpen = false;
    this.hero.reset(this.level.mesh.node('Start').getWorldPosition());
    this.camera.reset(this.hero.mesh.position);
    this.guards.clear();
    this.wave = 0;
    this.sendWave();
    this.lookAtPointer(1);
    this.showStanding();
  }

  private update(dt: number): void {
    const { hero, guards, level, controls, camera } = this;
    const { position } = hero.mesh;
    // A blow that lands freezes the fighters for a moment. The camera, the sparks and the fires go on.
    const pace = this.world.time < this.hitStopEnds ? 0 : 1;
    hero.mesh.timeScale = guards.system.speed = pace;

    controls.read(dt);
    camera.turn(controls.look);
    if (hero.alive) {
      if (controls.swap) hero.wield(hero.weapon === 'light' ? 'heavy' : 'light');
      if (controls.attack) hero.attack();
      if (controls.use) this.openGate();
      move.set(controls.move.x, 0, controls.move.y).applyAxisAngle(Object3D.DEFAULT_UP, camera.yaw);
      hero.run(dt * pace, move, camera.yaw + Math.PI, this.world.input.pointerLocked);
    }
    level.update(dt);
    level.keepClear(position, HERO_RADIUS);
    camera.follow(dt, position);
    this.lookAtPointer(1 - Math.exp(-14 * dt));

    guards.hunt(position, hero.alive && position.z < 0);
    this.lull = guards.standing > 0 ? 0 : this.lull + dt;
    if (this.lull > SECONDS_BETWEEN_WAVES && hero.alive) this.sendWave();
    this.showStanding();
  }

  /** A locked mouse points far into the scene. A free one lies just in front of the lens, as if on the glass. */
  private lookAtPointer(ease: number): void {
    const { input, camera, viewport } = this.world;
    const { x, y } = input.pointer ?? { x: viewport.width / 2, y: viewport.height / 2 };
    const facesCamera = this.hero.mesh.getWorldDirection(point).dot(camera.getWorldDirection(move)) < 0;
    camera.rayThrough(x, y).at(facesCamera && !input.pointerLocked ? 3 : 20, point);
    this.hero.gaze.target.position.lerp(point, ease);
  }

  private openGate(): void {
    if (this.hero.mesh.position.length() < GATE_REACH) this.level.gateOpen = true;
  }

  private sendWave(): void {
    this.wave++;
    this.hero.health = FULL_HEALTH;
    this.guards.muster(Math.min(8 * this.wave, MOST_GUARDS));
  }

  private landBlow(weapon: Weapon): void {
    const { mesh } = this.hero;
    const center = mesh.localToWorld(point.set(0, 0, BLOWS[weapon].ahead));
    if (weapon === 'heavy') this.impacts.emitter('shockwave').spawn(90, { position: [center.x, 0.2, center.z] });
    this.guards.strike(center, mesh.position, BLOWS[weapon], ({ x, z }) => {
      this.impacts.emitter('sparks').spawn(24, { position: [x, 1, z] });
      this.hitStopEnds = this.world.time + HIT_STOP_SECONDS;
    });
  }

  private showStanding(): void {
    const { gateOpen } = this.level;
    const { standing } = this.guards;
    const fight = standing > 0 ? `Wave ${this.wave}: ${standing} to go` : `Wave ${this.wave} is beaten`;
    this.hud.show(this.hero, gateOpen ? fight : 'Open the gate');
    this.hud.sign.visible = !gateOpen;
  }
}
