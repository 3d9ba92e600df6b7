import { Matrix4, Vector3 } from 'three';
import { checkBoolean, checkNumber, invalid, withDefaults } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { meshOf } from '../../../shared/skeletal/crowd.js';
import type { SkeletonPose } from '../../animation/skeleton-pose.js';
import type { Model } from '../../assets/model.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { SceneComponent } from '../../scene/scene-component.js';
import type { EmitterHandle } from '../runtime/emitter-handle.js';
import { callEach } from '../runtime/renderer-set.js';
import type { RunningEmitter } from '../runtime/running-emitter.js';
import type { CrowdBatch } from './crowd-batch.js';
import type { CrowdState, MemberFollower } from './crowd-state.js';
import { findNode, MemberSocket } from './member-socket.js';
import { NO_SLOT } from './slot-pool.js';

export interface CrowdAttachOptions {
  /** A bone or any other node. By default the member's origin. */
  bone?: string;
  /** Whether it turns with the member and the bone. */
  inheritRotation?: boolean;
  /** Whether it takes their scale, which has the particle's size in it. Its offset is in metres if not. */
  inheritScale?: boolean;
}

const ATTACH_DEFAULTS = { inheritRotation: true, inheritScale: true };
/** A move of fewer metres than this may be rounding. */
const LEAST_JUMP = 1e-3;

/** A particle that has something attached. */
interface Bearer {
  readonly id: number;
  readonly sockets: MemberSocket[];
  /** Where among the particles it was last found, or -1. */
  index: number;
  /** What its sockets were last placed by. */
  model: Model | undefined;
  clipCode: number;
  readonly position: Vector3;
}

const place = new Matrix4();
const matrix = new Matrix4();
const position = new Vector3();
const displacement = new Vector3();

/** Keeps the components that are attached to a crowd's particles on their members, and removes those of the dead. */
export class MemberAttachments implements MemberFollower {
  private readonly bearers: Bearer[] = [];
  private readonly byId = new Map<number, Bearer>();
  private readonly particles: EmitterHandle;
  private stopWatching: (() => void) | undefined;

  constructor(private readonly state: CrowdState) {
    this.particles = state.system.handles[state.emitter];
    state.followers.push(this);
  }

  add(id: number, component: SceneComponent, options: CrowdAttachOptions): void {
    const { bone, inheritRotation, inheritScale } = withDefaults('attach()', options, ATTACH_DEFAULTS, ['bone']);
    checkNumber('the id of attach()', id, { integer: true, min: 0 });
    checkBoolean('inheritRotation', inheritRotation);
    checkBoolean('inheritScale', inheritScale);
    if (bone !== undefined) checkBone(this.state.models, bone);
    const { batch, system } = this.state;
    const { running } = this.particles;
    if (!batch || !running)
      throw new TwinloopError('INVALID_STATE', 'a crowd has no members until its system is in a world.');
    const index = this.particles.indexOf(id);
    if (index < 0 && !awaitsBirth(running, id)) {
      throw invalid('the id of attach()', 'that of a live particle, or one that spawn() has just given', id);
    }

    const { link, space } = batch.emitter;
    const socket = new MemberSocket({ bone, inheritRotation, inheritScale });
    if (space === 'local') system.add(socket);
    else link.world.add(socket);
    const bearer = this.byId.get(id) ?? {
      id,
      sockets: [],
      index,
      model: undefined,
      clipCode: 0,
      position: new Vector3(),
    };
    bearer.sockets.push(socket);
    try {
      // It is placed first if it can be, so that the component enters the world where it belongs.
      bearer.model = undefined;
      if (batch.isAssigned) this.settle(batch, bearer);
      socket.add(component);
    } catch (error) {
      bearer.sockets.pop()?.dispose();
      throw error;
    }
    if (!this.byId.has(id)) this.bearers.push(bearer);
    this.byId.set(id, bearer);
    this.stopWatching ??= this.watch(link);
  }

  /** Sockets move before the pool is assigned, so that a system on one gives this tick's births at this tick's place. */
  onRecords(batch: CrowdBatch): void {
    const { bearers } = this;
    for (let entry = 0; entry < bearers.length; entry++) {
      const bearer = bearers[entry];
      if (this.find(bearer) >= 0) this.move(batch, bearer, batch.reader.recordAt(bearer.index), true);
    }
  }

  onAssigned(batch: CrowdBatch): void {
    const { bearers } = this;
    for (let entry = 0; entry < bearers.length; entry++) this.settle(batch, bearers[entry]);
  }

  /** Only now, so that a listener can still take a component off a member that has died. */
  afterListeners(onError: (thrown: unknown) => void): void {
    try {
      this.removeUnused();
    } catch (error) {
      onError(error);
    }
  }

  /** A hidden emitter's renderers are told of no death. */
  private watch(link: ComponentLink): () => void {
    const stop = link.on('complete', () => this.state.batch?.isDrawn || this.removeUnused());
    return () => {
      this.stopWatching = undefined;
      stop();
    };
  }

  private removeUnused(): void {
    const { bearers } = this;
    const { running } = this.particles;
    const unused: MemberSocket[] = [];
    for (let entry = bearers.length - 1; entry >= 0; entry--) {
      const bearer = bearers[entry];
      const { sockets } = bearer;
      const lives = running && (this.find(bearer) >= 0 || awaitsBirth(running, bearer.id));
      for (let index = sockets.length - 1; index >= 0; index--) {
        if (!lives || sockets[index].isEmpty) unused.push(...sockets.splice(index, 1));
      }
      if (sockets.length > 0) continue;
      bearers[entry] = bearers[bearers.length - 1];
      bearers.pop();
      this.byId.delete(bearer.id);
    }
    if (bearers.length === 0) this.stopWatching?.();
    callEach(unused, (socket) => socket.dispose());
  }

  /** Returns its index among the particles, or -1. Few of them change places in a tick, so few are searched for. */
  private find(bearer: Bearer): number {
    const { running } = this.particles;
    const { index, id } = bearer;
    const stayed = running && index >= 0 && index < running.count && running.memory.columns.ids[index] === id;
    if (!stayed) bearer.index = this.particles.indexOf(id);
    return bearer.index;
  }

  /** Shows or hides its sockets, and places them again if the pool gave it another clip or mesh. */
  private settle(batch: CrowdBatch, bearer: Bearer): void {
    if (this.find(bearer) < 0) return;
    const { reader } = batch;
    const { sockets } = bearer;
    const slot = batch.isDrawn ? batch.slots[bearer.index] : NO_SLOT;
    if (slot !== NO_SLOT) {
      const record = reader.recordOf(slot);
      const { model } = reader.resolvedMeshOf(record);
      if (model !== bearer.model || reader.clipCodeOf(record) !== bearer.clipCode)
        this.move(batch, bearer, record, false);
    }
    for (let index = 0; index < sockets.length; index++) sockets[index].show(slot !== NO_SLOT);
  }

  private move({ reader, emitter, meshTable }: CrowdBatch, bearer: Bearer, record: number, hasStepped: boolean): void {
    reader.placeOf(record, place);
    if (emitter.space === 'world') place.premultiply(emitter.getFrameMatrix(matrix));
    position.setFromMatrixPosition(place);
    // Game code that sets a position makes the member jump. Its sockets jump too, if that is most of the move.
    const unshown = bearer.position.add(reader.displacementOf(record, displacement)).distanceTo(position);
    const jumped = hasStepped && unshown > displacement.length() + LEAST_JUMP;
    bearer.position.copy(position);
    bearer.clipCode = reader.clipCodeOf(record);
    // The record of a particle that holds no slot may name a mesh that is not there.
    bearer.model = meshTable.entries[meshOf(bearer.clipCode)]?.model;

    const { sockets, model } = bearer;
    let pose: SkeletonPose | undefined;
    for (let index = 0; index < sockets.length; index++) {
      const node = sockets[index].findBoneIn(model);
      if (node >= 0) pose ??= reader.poseOf(record);
      const goal = pose && node >= 0 ? matrix.fromArray(pose.matrices, node * 16).premultiply(place) : place;
      sockets[index].moveTo(goal, jumped);
    }
  }
}

/** One of the models must have it. */
function checkBone(models: readonly Model[], bone: string): void {
  if (typeof bone !== 'string') throw invalid('bone', 'the name of a node', bone);
  if (!models.some((model) => findNode(model, bone) >= 0)) models[0]?.nodeIndex(bone);
}

/** Whether `spawn()` has given the id since the last step. Those ids run from the first request's to the next free one. */
function awaitsBirth(emitter: RunningEmitter, id: number): boolean {
  const first = emitter.requests[0]?.firstId;
  return first !== undefined && (id - first) >>> 0 < (emitter.takeIds(0) - first) >>> 0;
}
