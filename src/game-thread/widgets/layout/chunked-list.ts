import { DUE } from '../tree/due.js';
import { Widget } from '../tree/widget.js';
import type { LayoutStyle } from './layout-style.js';

const KIND = { name: 'chunk', checks: {} };
const CHUNK_SIZE = 16;

/** A stretch of a long row or column. Layout, drawing and hit tests see it as a container, and game code never. */
export class Chunk extends Widget {
  override members: Widget[] = [];

  constructor(owner: Widget) {
    super(KIND, {});
    this.container = owner;
    this.tree = owner.tree;
    this.invalidate(DUE.all);
  }

  /** `scrolls` has Yoga measure the members with no bound, so that its cache outlives a change of the list's length. */
  override layoutStyle(): LayoutStyle {
    const { flow, gap, align } = (this.container as Widget).layoutStyle();
    return { flow, gap, align, alignSelf: 'stretch', scrolls: true, visible: this.values.visible };
  }

  /** One whose members are all hidden must take no gap. */
  followVisibility(): void {
    const visible = this.members.some(({ options }) => options.visible !== false);
    if (visible === (this.values.visible ?? true)) return;
    this.values.visible = visible;
    this.invalidate(DUE.style | DUE.place);
    this.chunk?.followVisibility();
  }
}

/** The children of a long row or column, as a B-tree of chunks. A change to one child touches a path of it. */
export class ChunkedList {
  readonly root: Chunk;
  private readonly chunks = new Set<Chunk>();

  constructor(private readonly owner: Widget) {
    this.root = this.createChunk();
    let previous: Widget | undefined;
    for (const child of owner.children) {
      child.layoutNode?.unlink();
      this.insert(child, previous);
      previous = child;
    }
  }

  /** With no `previous`, the child comes first. */
  insert(child: Widget, previous: Widget | undefined): void {
    let chunk = previous?.chunk ?? this.root;
    while (chunk.members[0] instanceof Chunk) chunk = chunk.members[0];
    this.put(chunk, previous ? chunk.members.indexOf(previous) + 1 : 0, [child]);
  }

  /** Chunks are not merged. One goes when it is empty. */
  remove(child: Widget): void {
    const chunk = child.chunk as Chunk;
    this.take(chunk, chunk.members.indexOf(child), 1);
    if (chunk.members.length > 0 || chunk === this.root) return;
    this.remove(chunk);
    this.discard(chunk);
  }

  /** For when the owner's flow has changed. */
  restyle(): void {
    for (const chunk of this.chunks) chunk.invalidate(DUE.style);
  }

  /** Hands the children back to the owner. */
  dissolve(): void {
    for (const chunk of this.chunks) this.take(chunk, 0, Infinity);
    for (const chunk of this.chunks) this.discard(chunk);
  }

  private put(chunk: Chunk, index: number, widgets: Widget[]): void {
    chunk.members.splice(index, 0, ...widgets);
    for (const widget of widgets) widget.chunk = chunk;
    afterChange(chunk);
    // A list that grows at its end leaves full chunks behind.
    if (chunk.members.length > CHUNK_SIZE) this.split(chunk, index === CHUNK_SIZE ? index : CHUNK_SIZE / 2);
  }

  private take(chunk: Chunk, index: number, count: number): Widget[] {
    const widgets = chunk.members.splice(index, count);
    for (const widget of widgets) {
      widget.layoutNode?.unlink();
      widget.chunk = undefined;
    }
    afterChange(chunk);
    return widgets;
  }

  private split(chunk: Chunk, index: number): void {
    const moveFrom = (start: number) => {
      const part = this.createChunk();
      this.put(part, 0, this.take(chunk, start, Infinity));
      return part;
    };
    const second = moveFrom(index);
    if (chunk.chunk) this.put(chunk.chunk, chunk.chunk.members.indexOf(chunk) + 1, [second]);
    else this.put(chunk, 0, [moveFrom(0), second]);
  }

  private createChunk(): Chunk {
    const chunk = new Chunk(this.owner);
    this.chunks.add(chunk);
    return chunk;
  }

  private discard(chunk: Chunk): void {
    this.chunks.delete(chunk);
    chunk.tree?.detach(chunk);
  }
}

function afterChange(chunk: Chunk): void {
  chunk.invalidate(DUE.children | DUE.order);
  chunk.followVisibility();
}
