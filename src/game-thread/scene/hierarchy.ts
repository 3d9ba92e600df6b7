// Changes of parent, and how they bring components into a world and out of it.
import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { World } from '../core/world.js';
import { relatePoses } from './pose-math.js';
import type { SceneComponent } from './scene-component.js';

export function addChildren(parent: SceneComponent, children: SceneComponent[]): void {
  for (const child of children) checkChild(parent, child);
  for (const child of children) {
    const former = child.parent;
    if (former !== parent) {
      child.transformNode.setParent(parent.transformNode);
      child.transformNode.teleport();
    }
    bringIn(parent, child, () => child.transformNode.setParent(former?.transformNode));
  }
}

export function attachChild(parent: SceneComponent, child: SceneComponent): void {
  checkChild(parent, child);
  const former = child.parent;
  moveUnder(parent, child);
  bringIn(parent, child, () => moveUnder(former, child));
}

export function removeChildren(parent: SceneComponent, children: SceneComponent[]): void {
  for (const child of children) checkSceneComponent(child);
  for (const child of children) {
    if (child.parent !== parent) continue;
    if (child.outlivesParent) child.detach();
    else child.world?.remove(child);
    if (child.parent) child.transformNode.setParent(undefined);
  }
}

/** Gives `child` another parent, or none, and keeps its pose in the world. */
export function moveUnder(parent: SceneComponent | undefined, child: SceneComponent): void {
  const pose = [...child.worldPose];
  if (parent) relatePoses(parent.worldPose, pose, pose);
  child.transformNode.setParent(parent?.transformNode);
  child.setLocalPose(pose);
}

/** Adds what is under `top`, which has just been added. If the world refuses any of it, all of it leaves again. */
export function addSubtree(top: SceneComponent, world: World): void {
  try {
    for (const { owner } of top.transformNode.children) if (!owner.world) world.add(owner);
  } catch (error) {
    const { parent } = top.transformNode;
    world.remove(top);
    top.transformNode.setParent(parent);
    throw error;
  }
}

/** A subtree that leaves stays whole, and only its top is cut from what remains. */
export function removeSubtree(top: SceneComponent, world: World): void {
  if (top.parent?.world) top.transformNode.setParent(undefined);
  if (top.transformNode.children.length === 0) return;
  for (const child of top.children) {
    if (child.outlivesParent) child.detach();
    else world.remove(child);
  }
}

/** A child that the world refuses goes back to where it was. */
function bringIn(parent: SceneComponent, child: SceneComponent, putBack: () => void): void {
  if (child.world) return;
  try {
    parent.world?.add(child);
  } catch (error) {
    putBack();
    throw error;
  }
}

function checkChild(parent: SceneComponent, child: SceneComponent): void {
  checkSceneComponent(child);
  child.checkParent?.(parent);
  if (parent.world && child.world && child.world !== parent.world) {
    throw new TwinloopError('INVALID_STATE', `this ${child.constructor.name} is in another world. Remove it first.`);
  }
  parent.transformNode.checkChild(child.transformNode);
}

function checkSceneComponent(child: SceneComponent | undefined): void {
  if (!child?.transformNode) throw invalid('a child', 'a SceneComponent, such as a mesh or a light', child);
}
