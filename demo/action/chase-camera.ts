import { MathUtils, Ray, type Vector2, type Vector3 } from 'three';
import type { World } from 'twinloop/game';
import { keepInView } from '../shared/framing.js';
import type { Level } from './level.js';

const DISTANCE = 5.4;
const PIVOT_HEIGHT = 2;
const WALL_GAP = 0.35;
const START_PITCH = 0.2;

/** Looks over the hero's head, and comes nearer where a wall is in the way. */
export class ChaseCamera {
  /** Round +Y. At 0 it looks along -Z. */
  yaw = 0;
  private pitch = START_PITCH;
  private distance = DISTANCE;
  private readonly boom = new Ray();

  constructor(
    private readonly world: World,
    private readonly level: Level,
  ) {
    world.camera.fov = 58;
    keepInView(world, 0.8);
  }

  reset(hero: Vector3): void {
    [this.yaw, this.pitch, this.distance] = [0, START_PITCH, DISTANCE];
    this.follow(0, hero);
    this.world.camera.teleport();
  }

  turn({ x, y }: Vector2): void {
    this.yaw -= x;
    this.pitch = MathUtils.clamp(this.pitch + y, -0.3, 1.1);
  }

  follow(dt: number, hero: Vector3): void {
    const { origin, direction } = this.boom;
    origin.copy(hero).setY(PIVOT_HEIGHT);
    direction.setFromSphericalCoords(1, Math.PI / 2 - this.pitch, this.yaw);
    const hit = this.level.raycast(this.boom, DISTANCE + WALL_GAP);
    const room = hit ? Math.max(hit.distance - WALL_GAP, 0.1) : DISTANCE;
    this.distance = Math.min(room, MathUtils.damp(this.distance, room, 4, dt));
    this.world.camera.position.copy(origin).addScaledVector(direction, this.distance);
    this.world.camera.lookAt(origin);
  }
}
