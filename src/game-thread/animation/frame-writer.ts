import type { ModelData } from '../../shared/assets/model-data.js';
import { roundUp } from '../../shared/layout.js';
import { MATRIX_FLOATS, POSE_HEADER, type Rig, rigOf } from '../../shared/skeletal/rig.js';
import { type Piece, piecesOf, pushOf } from './frame-bounds.js';
import { createFrameKernel, FRAME_JOB, type FrameKernel, JOB_ENTRY, JOB_NODE, JOB_PIECE } from './frame-kernel.js';
import { NodePose, poseLayoutOf } from './node-pose.js';

/** Pages of 64 KB, which hold about 600 bones. */
const PAGES = 4;
const PAGE_WORDS = 2 ** 14;
/** A model with a node further out than this needs doubles. */
const FLOAT_RANGE = 1024;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** Where an identity matrix lies, as the parent of the roots. */
const ROOT = FRAME_JOB.stride;

interface Workspace {
  floats: Float32Array;
  words: Int32Array;
  run: FrameKernel;
  /** The job whose lists it holds. */
  job?: Int32Array;
}

/** One for all models, since each WebAssembly memory takes gigabytes of address space. */
let workspace: Workspace | undefined;
const writers = new WeakMap<ModelData, FrameWriter | undefined>();

/** Turns a pose's values into a frame with its reach, by the frame kernel. Meshes of one model share it. */
export class FrameWriter {
  /** To sample into just before `write`. It lies in the kernel's memory, and stays in the cache as a mesh's own would not. */
  readonly scratch: NodePose;
  private readonly job: Int32Array;
  private readonly places: ReturnType<typeof placesOf>;
  private readonly frame: Float32Array;
  private readonly morphed: { piece: Piece; half: number }[] = [];

  private constructor(
    model: ModelData,
    private readonly rig: Rig,
    private readonly workspace: Workspace,
  ) {
    this.places = placesOf(model);
    const { nodes, entries, pieces, values, frame, end } = this.places;
    const job = new Int32Array(values);
    const floats = new Float32Array(job.buffer);
    const nodeAt = (node: number) => (node < 0 ? ROOT : nodes + node * JOB_NODE.stride);
    job.set([nodes * 4, entries * 4, pieces * 4, values * 4], FRAME_JOB.nodes);
    floats.set(IDENTITY, ROOT);
    for (const [node, { parent }] of model.nodes.entries()) job[nodeAt(node) + JOB_NODE.parent] = nodeAt(parent) * 4;
    for (const [index, { node, skin, joint }] of rig.palette.entries()) {
      const entry = entries + index * JOB_ENTRY.stride;
      const bind = skin < 0 ? IDENTITY : model.skins[skin].inverseBinds.subarray(joint * 16, (joint + 1) * 16);
      floats.set(bind, entry + JOB_ENTRY.inverseBind);
      job[entry + JOB_ENTRY.node] = nodeAt(node) * 4;
    }
    for (const [index, piece] of piecesOf(model).entries()) {
      const at = pieces + index * JOB_PIECE.stride;
      const entry = (piece.matrix - POSE_HEADER.stride) / MATRIX_FLOATS;
      piece.center.toArray(floats, at + JOB_PIECE.center);
      piece.half.toArray(floats, at + JOB_PIECE.half);
      job[at + JOB_PIECE.entry] = (entries + entry * JOB_ENTRY.stride) * 4;
      if (piece.pushes.length > 0) this.morphed.push({ piece, half: at + JOB_PIECE.half });
    }
    this.job = job;
    this.scratch = new NodePose(
      model,
      new Float64Array(workspace.floats.buffer, values * 4, poseLayoutOf(model).rest.length),
    );
    this.frame = workspace.floats.subarray(frame, end);
  }

  /** None for a model that is empty, too large for the kernel, or too far out for its floats. */
  static of(model: ModelData): FrameWriter | undefined {
    if (!writers.has(model)) {
      const rig = rigOf(model);
      const isNear = rig.origin.every((x) => x === 0) && model.restMatrices.every((x) => Math.abs(x) <= FLOAT_RANGE);
      const fits = isNear && piecesOf(model).length > 0 && placesOf(model).end <= PAGES * PAGE_WORDS;
      writers.set(model, fits ? new FrameWriter(model, rig, openWorkspace()) : undefined);
    }
    return writers.get(model);
  }

  /** Fills `target` from the values of `pose`, whose matrices it does not read. Returns whether some node mirrors or flattens. */
  write(pose: NodePose, target: Float32Array): boolean {
    const { workspace, job, places, scratch, frame, morphed } = this;
    const { floats } = workspace;
    const { weights } = this.rig;
    if (workspace.job !== job) {
      workspace.job = job;
      workspace.words.set(job);
      frame.fill(0);
    }
    if (pose !== scratch) scratch.values.set(pose.values);
    for (let index = 0; index < weights.length; index++) {
      frame.set(pose.weights[weights[index].node], weights[index].offset);
    }
    for (let index = 0; index < morphed.length; index++) {
      const { piece, half } = morphed[index];
      const push = pushOf(piece, frame, 0);
      floats[half] = piece.half.x + push;
      floats[half + 1] = piece.half.y + push;
      floats[half + 2] = piece.half.z + push;
    }
    workspace.run(places.values * 4, places.locals * 4, (places.frame + POSE_HEADER.stride) * 4);
    frame[POSE_HEADER.reach] = floats[FRAME_JOB.reach];
    target.set(frame);
    return floats[FRAME_JOB.leastVolume] <= 0;
  }
}

/** Where each part of a model's job starts, in words. */
function placesOf(model: ModelData) {
  const { palette, frameFloats } = rigOf(model);
  const nodes = ROOT + IDENTITY.length;
  const entries = nodes + model.nodes.length * JOB_NODE.stride;
  const pieces = entries + palette.length * JOB_ENTRY.stride;
  const values = pieces + piecesOf(model).length * JOB_PIECE.stride;
  const valueCount = roundUp(poseLayoutOf(model).rest.length, 4);
  const locals = values + valueCount * 2;
  const frame = locals + valueCount;
  return { nodes, entries, pieces, values, locals, frame, end: frame + frameFloats };
}

function openWorkspace(): Workspace {
  if (!workspace) {
    const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
    const { buffer } = memory;
    workspace = { floats: new Float32Array(buffer), words: new Int32Array(buffer), run: createFrameKernel(memory) };
  }
  return workspace;
}
