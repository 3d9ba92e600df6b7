import { Vector3, Vector4 } from 'three';
import { invalid } from '../../../shared/check.js';
import type { HeapViews } from '../../../shared/heap-views.js';
import { EVENT } from '../effect/emitter-block.js';
import type { EventStream } from './event-stream.js';

/** One tick's events of one kind, read where the kernel wrote them. It is valid during the listener's call. */
export class EventBatch {
  count = 0;
  private heap!: HeapViews;
  private first = 0;
  private origin: readonly number[] = [];

  id(index: number): number {
    return this.heap.u32[this.at(index) + EVENT.id];
  }

  position(index: number, target = new Vector3()): Vector3 {
    const { x, y, z } = target.fromArray(this.heap.f32, this.at(index) + EVENT.position);
    return target.set(x + this.origin[0], y + this.origin[1], z + this.origin[2]);
  }

  velocity(index: number, target = new Vector3()): Vector3 {
    return target.fromArray(this.heap.f32, this.at(index) + EVENT.velocity);
  }

  /** Of the surface that was hit. Zero if none was. */
  normal(index: number, target = new Vector3()): Vector3 {
    return target.fromArray(this.heap.f32, this.at(index) + EVENT.normal);
  }

  /** Linear red, green and blue, and alpha. */
  color(index: number, target = new Vector4()): Vector4 {
    return target.fromArray(this.heap.f32, this.at(index) + EVENT.color);
  }

  size(index: number): number {
    return this.heap.f32[this.at(index) + EVENT.size];
  }

  age(index: number): number {
    return this.heap.f32[this.at(index) + EVENT.age];
  }

  /** @internal */
  show(heap: HeapViews, { pointer, count }: EventStream, origin: readonly number[]): this {
    this.heap = heap;
    this.first = pointer / 4;
    this.count = count;
    this.origin = origin;
    return this;
  }

  private at(index: number): number {
    if (!(index >>> 0 === index && index < this.count)) throw invalid("an event's index", `below ${this.count}`, index);
    return this.first + index * EVENT.stride;
  }
}
