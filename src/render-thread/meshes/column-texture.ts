import type { HeapViews } from '../../shared/heap-views.js';
import { type ColumnShape, PAGE_SIZE } from '../../shared/meshes/instance-records.js';
import { RecordTexture } from '../backend/record-texture.js';
import type { ProxyContext } from '../core/proxy.js';

interface Column extends ColumnShape {
  readonly firstTexel: number;
  /** The newest version of a page that has been uploaded. */
  version: number;
  /** The records in the heap, until the column's next arrive. */
  floats: Float32Array;
  readonly viewByPointer: Map<number, Float32Array>;
}

/** The reader's end of some paged columns. They lie one after another in a texture, and changed pages are uploaded. */
export class ColumnTexture {
  readonly columns: readonly Column[];
  readonly texture: RecordTexture;
  private readonly heap: HeapViews;

  constructor({ renderer, heap }: ProxyContext, shapes: readonly ColumnShape[]) {
    let texels = 0;
    this.columns = shapes.map((shape) => {
      const firstTexel = texels;
      texels += shape.length / 4;
      return { ...shape, firstTexel, version: 0, floats: new Float32Array(0), viewByPointer: new Map() };
    });
    this.heap = heap;
    this.texture = new RecordTexture(renderer, 'vec4');
    this.texture.reserve(texels * 16);
  }

  /** Takes the block at `pointer`, and calls `onPage` for each page that is new. */
  take(index: number, pointer: number, onPage: (page: number, column: number) => void): void {
    const { heap } = this;
    const column = this.columns[index];
    const { length, pages, stride, version: known, viewByPointer } = column;
    column.floats = viewByPointer.get(pointer) ?? new Float32Array(heap.u8.buffer, pointer, length);
    viewByPointer.set(pointer, column.floats);
    const versions = (pointer + length * 4) / 8;
    for (let page = 0; page < pages; page++) {
      const start = page * PAGE_SIZE * stride * 4;
      for (; page < pages && heap.f64[versions + page] > known; page++) {
        column.version = Math.max(column.version, heap.f64[versions + page]);
        onPage(page, index);
      }
      const end = Math.min(page * PAGE_SIZE * stride, length) * 4;
      if (end > start) this.texture.write(heap, pointer + start, end - start, column.firstTexel * 16 + start);
    }
  }

  dispose(): void {
    this.texture.dispose();
  }
}
