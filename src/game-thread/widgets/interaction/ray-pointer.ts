import { Quaternion, Ray, type Vector3 } from 'three';
import { checkBoolean, checkFunction, checkNumber, POSITIVE, withDefaults } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { SceneComponent } from '../../scene/scene-component.js';
import type { Panel } from '../panel/panel.js';
import type { Widget } from '../tree/widget.js';
import type { Aim } from './aim.js';
import { Interaction } from './interaction.js';
import type { PointerTrack } from './pointer-track.js';

export interface RayPointerOptions {
  /** In metres. A drag goes on beyond it. */
  reach?: number;
  /** Only meshes for which this returns true block the ray. Leave out the hand or the gun that holds it. */
  blockedBy?(component: Component): boolean;
}

export const RAY_POINTER_DEFAULTS = { reach: Infinity } as const;

const turn = new Quaternion();

/**
 * A pointer that game code aims and presses. It points along -Z, with a hover and a capture of its own.
 *
 * @example
 * const gaze = new RayPointer({ reach: 3 });
 * world.camera.add(gaze); // the screen's centre
 * world.onTick(() => (gaze.pressed = world.input.keys.held('KeyE')));
 */
export class RayPointer extends SceneComponent {
  readonly proxy = undefined;
  private readonly aim: Aim;
  private track: PointerTrack | undefined;
  private isPressed = false;

  constructor(options: RayPointerOptions = {}) {
    super();
    const { reach, blockedBy: filter } = withDefaults('RayPointer', options, RAY_POINTER_DEFAULTS, ['blockedBy']);
    if (reach !== Infinity) checkNumber('reach', reach, POSITIVE);
    if (filter !== undefined) checkFunction('blockedBy', filter);
    const ray = new Ray();
    this.aim = {
      isRay: true,
      prepare: () => {
        this.getWorldPosition(ray.origin);
        ray.direction.set(0, 0, -1).applyQuaternion(this.getWorldQuaternion(turn));
        return this.shown;
      },
      hit(panel, beyond) {
        const hit = panel.hitRay(ray, beyond);
        return hit && (beyond || hit.distance <= reach) ? hit : undefined;
      },
      freeze(panel) {
        const hitRay = panel.surface.freeze();
        return () => hitRay(ray, true);
      },
      meetsMesh: (far) => this.world?.raycast(ray, { far, filter }) !== undefined,
    };
  }

  /** The panel that it is on, or that holds its drag. */
  get panel(): Panel | undefined {
    return this.track?.panel;
  }

  /** The innermost widget that it is on. */
  get widget(): Widget | undefined {
    return this.track?.target?.widget;
  }

  /** Where in the world it meets a panel, for drawing a beam or a dot. */
  get point(): Vector3 | undefined {
    return this.track?.target?.point;
  }

  /** Its button. Setting it acts at once, on what the ray meets now. */
  get pressed(): boolean {
    return this.isPressed;
  }

  set pressed(pressed: boolean) {
    const { liveTrack } = this;
    if (checkBoolean('pressed', pressed) === this.isPressed) return;
    this.isPressed = pressed;
    liveTrack.update(Number(pressed));
  }

  click(): void {
    this.pressed = true;
    // The press may have removed it.
    if (this.track) this.pressed = false;
  }

  /** Turns a wheel by so many panel pixels. Returns whether it is on something that scrolls. */
  scroll(x: number, y: number): boolean {
    const { liveTrack } = this;
    liveTrack.update();
    return liveTrack.scroll(checkNumber('x', x), checkNumber('y', y));
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    this.track = Interaction.use(link).track(this.aim, 'ray');
    link.on('endOfTick', () => this.track?.update());
  }

  /** @internal */
  override onRemove(): void {
    const { track } = this;
    this.track = undefined;
    this.isPressed = false;
    track?.cancel();
  }

  /** @internal */
  protected override get facesBackward(): boolean {
    return true;
  }

  /** @internal */
  protected override onMove(): void {}

  private get liveTrack(): PointerTrack {
    if (this.track) return this.track;
    throw new TwinloopError('INVALID_STATE', 'this RayPointer has nothing to point at. Add it to a world first.');
  }
}
