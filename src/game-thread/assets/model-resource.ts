import { MODEL_PROXY, type ModelData } from '../../shared/assets/model-data.js';
import { describeArray, replaceArrays, type StoredArray, type StoredModel } from '../../shared/assets/stored-model.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Model } from './model.js';
import { ModelStore } from './model-store.js';

/** A model's presence in one world, for as long as components show it. */
export class ModelResource extends Component {
  readonly proxy = MODEL_PROXY;
  /** What `findModel` takes on the render thread. */
  id = 0;
  private stored!: ModelData;

  /** @internal */
  constructor(readonly model: Model) {
    super();
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    const { data, content } = this.model;
    this.id = link.id;
    // What this world loaded is in its heap already. A model that is made of several needs each of them to stay.
    const [loaded] = content.stores.filter(({ world }) => world === link.world).map((one) => link.own(one));
    const store = loaded?.data.primitives === data.primitives ? loaded : new ModelStore(data);
    if (store !== loaded) Array.from(link.own(store).copy());
    store.share();
    // One that hides nodes has the arrays of the loaded one, and fewer parts.
    this.stored = store === loaded ? data : store.data;
  }

  /** @internal */
  override describe(): StoredModel {
    const arrays: StoredArray[] = [];
    const drawn = { ...this.stored, nodes: this.stored.nodes.map(({ userData, ...node }) => node) };
    const data = replaceArrays(drawn, (array) => arrays.push(describeArray(array, array.byteOffset)) - 1);
    return { data, arrays };
  }
}

/** Keeps `model` in the heap, and its proxy on the render thread, until `link` closes or releases the result. */
export function useModel(link: ComponentLink, model: Model): ModelResource {
  return link.use(model.content.data, () => new ModelResource(model));
}
