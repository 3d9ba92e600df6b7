import { SRGBColorSpace, WebGLRenderTarget } from 'three';
import type { ProxyContext } from '../../core/proxy.js';
import { ATLAS_SIZE } from './picture.js';

/** A square of this many texels holds cells of one size, for one crowd. */
export const BLOCK_SIZE = 96;
const BLOCKS_ACROSS = ATLAS_SIZE / BLOCK_SIZE;
/** A block that no frame has drawn from for this many is taken back. It outlasts most loops of a clip. */
const IDLE_FRAMES = 600;
/** One frame's baking, for all crowds: about as much as drawing a score of near characters. */
const BAKE_TRIANGLES = 2 ** 17;

export interface Block {
  /** Its first texel, counted row by row. */
  readonly corner: number;
  lastUse: number;
  /** Called when the atlas takes it back. */
  onLoss(): void;
}

/** Colours and coverage, and then normals, depth and roughness. */
export function createAtlasTarget(size: number): WebGLRenderTarget {
  const target = new WebGLRenderTarget(size, size, { count: 2 });
  target.textures[0].colorSpace = SRGBColorSpace;
  return target;
}

/** The one render target that holds the pictures of all crowds. It exists only while a block is in use. */
export class ImpostorAtlas {
  target: WebGLRenderTarget | undefined;
  /** Counts the frames in which anything moved. */
  frame = 0;
  /** What is left of this frame's baking, in triangles. */
  budget = BAKE_TRIANGLES;
  private readonly free = Array.from({ length: BLOCKS_ACROSS ** 2 }, (_, block) => cornerOf(block)).reverse();
  private readonly taken = new Set<Block>();
  private hasMoved = false;

  constructor(private readonly context: ProxyContext) {
    context.frameTasks.add(this.beginFrame);
  }

  get freeCount(): number {
    return this.free.length;
  }

  /** Only while `freeCount` is above 0. */
  take(onLoss: () => void): Block {
    const block = { corner: this.free.pop() as number, lastUse: this.frame, onLoss };
    this.target ??= createAtlasTarget(ATLAS_SIZE);
    this.taken.add(block);
    return block;
  }

  release(block: Block): void {
    if (!this.taken.delete(block)) return;
    this.free.push(block.corner);
    block.onLoss();
    if (this.taken.size === 0) this.freeTarget();
  }

  /** Says that a crowd has chosen its pictures afresh. Blocks age only then, so a world at rest keeps what it shows. */
  noteChoice(): void {
    this.hasMoved = true;
  }

  dispose(): void {
    this.context.frameTasks.delete(this.beginFrame);
    this.freeTarget();
  }

  private freeTarget(): void {
    this.target?.dispose();
    this.target = undefined;
  }

  private readonly beginFrame = (): void => {
    this.budget = BAKE_TRIANGLES;
    if (!this.hasMoved) return;
    this.hasMoved = false;
    if (++this.frame % 32 !== 0) return;
    for (const block of this.taken) if (this.frame - block.lastUse > IDLE_FRAMES) this.release(block);
  };
}

function cornerOf(block: number): number {
  return (Math.floor(block / BLOCKS_ACROSS) * ATLAS_SIZE + (block % BLOCKS_ACROSS)) * BLOCK_SIZE;
}

export const createAtlas = (context: ProxyContext) => new ImpostorAtlas(context);
