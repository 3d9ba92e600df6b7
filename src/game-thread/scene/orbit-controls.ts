import { type Box3, Euler, MathUtils, Sphere, Spherical, Vector3 } from 'three';
import { invalid, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { InputEvent } from '../../shared/input.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { World } from '../core/world.js';
import { Input } from '../input/input.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import { OrbitGesture } from './orbit-gestures.js';
import { checkOrbitSettings, ORBIT_CONTROLS_DEFAULTS, type OrbitControlsSettings } from './orbit-settings.js';
import { TrackedVector } from './tracked-vector.js';

export interface OrbitControlsOptions extends Partial<OrbitControlsSettings> {
  target?: VectorLike;
}

const TURN = 2 * Math.PI;
const MOVES = ['turnX', 'turnY', 'panX', 'panY', 'zoom'] as const;
/** A remainder below this is used up at once, so that the camera comes to rest and costs nothing. */
const REST = 1e-4;
/** Metres. However far the wheel is spun, the numbers stay usable. */
const REACH = { min: 1e-6, max: 1e9 };
const FRAME_MARGIN = 1.1;
const offset = new Vector3();
const spherical = new Spherical();
const facing = new Euler(0, 0, 0, 'YXZ');

/**
 * Turns the camera round a target with one finger or the left button, pans with two fingers or the right button, and
 * zooms with a pinch or the wheel. It starts from where the camera is, and game code may still move the camera.
 *
 * @example
 * world.add(new OrbitControls({ target: [0, 1, 0], maxPolarAngle: Math.PI / 2 }));
 */
export class OrbitControls extends Component {
  readonly proxy = undefined;
  /** In the space of the camera's parent, so a camera that is a child orbits as it is carried along. */
  readonly target: Vector3;
  /** Whether it drives the camera. */
  enabled = true;
  private current: OrbitControlsSettings;
  /** Its own copy of the world's input, which it can latch while no ticks run. */
  private readonly input = new Input(() => {});
  private readonly onInput = (event: InputEvent) => {
    this.input.receive(event);
    this.markChanged();
  };
  private readonly gesture = new OrbitGesture();
  /** The part of past gestures that damping still holds back, and the part to apply now. */
  private readonly pending = new OrbitGesture();
  private readonly due = new OrbitGesture();
  /** Where the camera and the target were last placed, to notice that game code has moved them. */
  private readonly placed = { eye: new Vector3(NaN), target: new Vector3() };

  constructor(options: OrbitControlsOptions = {}) {
    super();
    const { target, ...settings } = withDefaults('OrbitControls', options, {
      ...ORBIT_CONTROLS_DEFAULTS,
      target: [0, 0, 0],
    });
    this.current = checkOrbitSettings(settings, ORBIT_CONTROLS_DEFAULTS);
    this.target = new TrackedVector(
      'target',
      { local: toTuple('target', target), markMoved: () => this.markChanged() },
      0,
    );
  }

  get settings(): Readonly<OrbitControlsSettings> {
    return this.current;
  }

  /** Changes the settings that are given, and keeps the rest. */
  set(changes: Partial<OrbitControlsSettings>): this {
    this.current = checkOrbitSettings(changes, this.current);
    this.placed.eye.x = NaN;
    this.markChanged();
    return this;
  }

  /** Aims at a box from the present direction, so that all of it is in view. Widens `near` and `far` if it must. */
  frame(box: Box3): this {
    if (!this.world) throw new TwinloopError('INVALID_STATE', 'add the OrbitControls to a world before frame().');
    const { center, radius } = box?.isBox3 ? box.getBoundingSphere(new Sphere()) : new Sphere();
    if (!(radius > 0 && radius < Infinity))
      throw invalid('what is framed', 'a Box3 with a size, such as model.bounds', box);
    const { camera, viewport } = this.world;
    const narrowing = Math.min(viewport.width / viewport.height, 1);
    const halfAngle = Math.atan(Math.tan((camera.fov / 2) * MathUtils.DEG2RAD) * narrowing);
    const distance = (radius * FRAME_MARGIN) / Math.sin(halfAngle);
    camera.height = (2 * radius * FRAME_MARGIN) / narrowing;
    camera.near = Math.min(camera.near, distance / 100);
    camera.far = Math.max(camera.far, distance * 10);
    this.target.copy(center);
    camera.teleport(offset.set(0, 0, distance).applyQuaternion(camera.quaternion).add(center));
    for (const move of MOVES) this.pending[move] = 0;
    return this;
  }

  override onAdd(link: ComponentLink): void {
    // After the game's callbacks, which may move the target or claim a pointer.
    link.on('complete', (dt) => this.step(link.world, dt));
    link.world.input.followers.add(this.onInput);
    this.placed.eye.x = NaN;
    this.follow(link.world);
  }

  override onRemove({ world }: ComponentLink): void {
    world.input.followers.delete(this.onInput);
    this.input.receive({ type: 'blur' });
  }

  /** While no ticks run there is no time to damp over, so a gesture is followed at once. */
  override publish({ world, midTick }: ComponentLink): void {
    if (midTick) this.follow(world);
    else this.step(world, 0);
  }

  private step(world: World, dt: number): void {
    const { gesture, pending, due, settings } = this;
    this.input.latch();
    if (!this.enabled) return;
    // Reading the world's wheel takes it from the page.
    if (settings.zoomSpeed > 0) void world.input.wheel;
    gesture.read(this.input, world.input.pointers);
    const share = 1 - Math.exp(-dt / settings.damping);
    const spin = gesture.dragging ? 0 : settings.autoRotate * dt;
    let moving = spin !== 0;
    for (const move of MOVES) {
      pending[move] += gesture[move];
      if (dt === 0) due[move] = gesture[move];
      else due[move] = Math.abs(pending[move]) < REST ? pending[move] : pending[move] * share;
      pending[move] -= due[move];
      moving ||= due[move] !== 0;
    }
    this.follow(world);
    if (!moving) return;
    const { camera, viewport } = world;
    const perPixel = (TURN * settings.rotateSpeed) / viewport.height;
    const panSize = camera.pixelSize(camera.position.distanceTo(this.target)) * settings.panSpeed;
    offset.set(-due.panX * panSize, due.panY * panSize, 0).applyQuaternion(camera.quaternion);
    this.target.add(offset);
    camera.position.add(offset);
    this.place(world, spin - due.turnX * perPixel, -due.turnY * perPixel, Math.exp(due.zoom * settings.zoomSpeed));
  }

  private follow(world: World): void {
    const { eye, target } = this.placed;
    if (this.enabled && !(eye.equals(world.camera.position) && target.equals(this.target))) this.place(world, 0, 0, 1);
  }

  private place({ camera }: World, azimuth: number, polar: number, zoom: number): void {
    const { settings, target } = this;
    spherical.setFromVector3(offset.subVectors(camera.position, target));
    if (Math.sin(spherical.phi) < 1e-3) {
      // Straight above or below, only the camera's right side says which way round it is.
      const { x, z } = offset.set(1, 0, 0).applyQuaternion(camera.quaternion);
      spherical.theta = Math.atan2(-z, x);
    }
    spherical.theta = this.turnWithinLimits(spherical.theta, azimuth);
    spherical.phi = MathUtils.clamp(spherical.phi + polar, settings.minPolarAngle, settings.maxPolarAngle);
    if (camera.projection === 'orthographic') camera.height = this.limitReach(camera.height * zoom);
    else spherical.radius = this.limitReach(spherical.radius * zoom);
    camera.position.copy(offset.setFromSpherical(spherical).add(target));
    camera.quaternion.setFromEuler(facing.set(spherical.phi - Math.PI / 2, spherical.theta, 0));
    this.placed.eye.copy(camera.position);
    this.placed.target.copy(target);
  }

  private limitReach(metres: number): number {
    const { minDistance, maxDistance } = this.settings;
    return MathUtils.clamp(metres, Math.max(minDistance, REACH.min), Math.min(maxDistance, REACH.max));
  }

  private turnWithinLimits(angle: number, turn: number): number {
    const { minAzimuthAngle: min, maxAzimuthAngle: max } = this.settings;
    if (max - min >= TURN) return angle + turn;
    return MathUtils.clamp(angle - TURN * Math.round((angle - (min + max) / 2) / TURN) + turn, min, max);
  }
}
