import { checkBoolean, invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { World } from '../core/world.js';
import { PlacedComponent } from './placed-component.js';
import { relatePoses } from './pose-math.js';

/**
 * A component with a place in the world and in a hierarchy, used like an `Object3D`. Children move, hide, enter a
 * world and leave it with their parent.
 *
 * @example
 * const turret = new Group().add(barrel, lamp);
 * world.add(turret);
 * turret.rotation.y += 0.1;
 */
export abstract class SceneComponent extends PlacedComponent {
  get parent(): SceneComponent | undefined {
    return this.transformNode.parent?.owner as SceneComponent | undefined;
  }

  /** A new list, in no fixed order. */
  get children(): SceneComponent[] {
    return this.transformNode.children.map(({ owner }) => owner as SceneComponent);
  }

  get visible(): boolean {
    return this.transformNode.visible;
  }

  set visible(visible: boolean) {
    this.transformNode.setVisible(checkBoolean('visible', visible));
  }

  /** Whether it and all its ancestors are visible. */
  get shown(): boolean {
    return this.transformNode.shown;
  }

  /** Takes children, which keep their local poses and so jump to their new places. */
  add(...children: SceneComponent[]): this {
    for (const child of children) this.#checkChild(child);
    for (const child of children) {
      const former = child.parent;
      if (former !== this) {
        child.transformNode.setParent(this.transformNode);
        child.transformNode.teleport();
      }
      this.#bringIn(child, () => child.transformNode.setParent(former?.transformNode));
    }
    return this;
  }

  /** Takes a child, which stays where it is in the world. */
  attach(child: SceneComponent): this {
    this.#checkChild(child);
    const former = child.parent;
    child.#moveUnder(this);
    this.#bringIn(child, () => child.#moveUnder(former));
    return this;
  }

  /** Leaves the parent, and stays where it is in the world. */
  detach(): this {
    if (this.parent) this.#moveUnder(undefined);
    return this;
  }

  /** Takes children away from this component and out of the world. What is not its child is left alone. */
  remove(...children: SceneComponent[]): this {
    for (const child of children) checkSceneComponent(child);
    for (const child of children) {
      if (child.parent !== this) continue;
      if (child.outlivesParent) child.detach();
      else child.world?.remove(child);
      if (child.parent) child.transformNode.setParent(undefined);
    }
    return this;
  }

  /** @internal */
  override afterAdd(world: World): void {
    try {
      for (const { owner } of this.transformNode.children) if (!owner.world) world.add(owner);
    } catch (error) {
      const { parent } = this.transformNode;
      world.remove(this);
      this.transformNode.setParent(parent);
      throw error;
    }
  }

  /** @internal A subtree that leaves stays whole, and only its top is cut from what remains. */
  override afterRemove(world: World): void {
    if (this.parent?.world) this.transformNode.setParent(undefined);
    if (this.transformNode.children.length === 0) return;
    for (const child of this.children) {
      if (child.outlivesParent) child.detach();
      else world.remove(child);
    }
  }

  /** @internal Whether it stays in the world when its parent leaves, as the camera must. */
  protected get outlivesParent(): boolean {
    return false;
  }

  /** Called when `shown` changes. */
  protected onShownChange(): void {
    this.markChanged();
  }

  #checkChild(child: SceneComponent): void {
    checkSceneComponent(child);
    if (this.world && child.world && child.world !== this.world) {
      throw new TwinloopError('INVALID_STATE', `this ${child.constructor.name} is in another world. Remove it first.`);
    }
    this.transformNode.checkChild(child.transformNode);
  }

  /** A child that the world refuses goes back to where it was. */
  #bringIn(child: SceneComponent, putBack: () => void): void {
    if (child.world) return;
    try {
      this.world?.add(child);
    } catch (error) {
      putBack();
      throw error;
    }
  }

  #moveUnder(parent: SceneComponent | undefined): void {
    const pose = [...this.worldPose];
    if (parent) relatePoses(parent.worldPose, pose, pose);
    this.transformNode.setParent(parent?.transformNode);
    this.setLocalPose(pose);
  }
}

/** A parent that draws nothing. */
export class Group extends SceneComponent {
  readonly proxy = undefined;

  protected override onMove(): void {}
}

function checkSceneComponent(child: unknown): void {
  if (!(child instanceof SceneComponent))
    throw invalid('a child', 'a SceneComponent, such as a mesh or a light', child);
}
