import type { ModelData } from '../../shared/assets/model-data.js';
import { describeArray, type ModelArray, replaceArrays, viewArray } from '../../shared/assets/stored-model.js';
import { roundUp } from '../../shared/layout.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';

/** How many array elements are copied in one go: about a millisecond's work. */
const SLICE_LENGTH = 2 ** 18;

/** One block of the heap with all of a model's arrays in it. */
export class ModelStore extends Component {
  readonly proxy = undefined;
  /** The model, with views of the block for arrays. They are filled by `copy`. */
  data: ModelData;
  private block = 0;
  private copies: [from: ModelArray, to: ModelArray][] = [];

  constructor(source: ModelData) {
    super();
    this.data = source;
  }

  override onAdd(link: ComponentLink): void {
    const sizeOf = (array: ModelArray) => roundUp(array.byteLength, 8);
    let bytes = 0;
    replaceArrays(this.data, (array) => (bytes += sizeOf(array)));
    this.block = link.reserve(bytes, `model "${this.data.name}"`);
    let pointer = this.block;
    this.data = replaceArrays(this.data, (array) => {
      const view = viewArray(link.heap, describeArray(array, pointer));
      pointer += sizeOf(array);
      this.copies.push([array, view]);
      return view;
    });
  }

  /** Lets proxies read the filled block. A model that is never shown stays on the game thread. */
  share(): void {
    this.link?.share(this.block);
  }

  /** Fills the block, and offers a pause after each slice. */
  *copy(): Generator<void> {
    for (const [from, to] of this.copies.splice(0)) {
      for (let start = 0; start < from.length; start += SLICE_LENGTH) {
        to.set(from.subarray(start, start + SLICE_LENGTH), start);
        yield;
      }
    }
  }
}
