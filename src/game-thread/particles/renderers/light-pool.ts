import { Matrix4, Vector3 } from 'three';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { PointLight } from '../../lighting/direct-lights.js';
import type { RenderedEmitter } from '../runtime/renderer.js';

/** A particle keeps its light until another seems this many times as bright, so that lights do not flit about. */
export const LOYALTY = 2;

/** A renderer's instance, whose reads are position, color, intensity and distance. */
export interface LightClient {
  emitter: RenderedEmitter;
  limit: number;
}

interface Offer {
  client: LightClient | undefined;
  index: number;
  id: number;
  score: number;
}

const noOffer = (): Offer => ({ client: undefined, index: 0, id: 0, score: 0 });
const toWorld = new Matrix4();
const position = new Vector3();

/** The point lights that a world's particles share. Each tick, they go to the best offers. */
export class LightPool extends Component {
  readonly proxy = undefined;
  private readonly holders: { light: PointLight; client: LightClient | undefined; id: number }[] = [];
  /** The best of this tick, one for each light, in no order. */
  private readonly offers: Offer[] = [];

  override onAdd(link: ComponentLink): void {
    link.on('postSystemTick', () => this.assign());
  }

  override onRemove({ world }: ComponentLink): void {
    for (const { light } of this.holders) world.remove(light);
  }

  reserve(count: number): void {
    while (this.world && this.holders.length < count) {
      this.holders.push({ light: this.world.add(new PooledLight()), client: undefined, id: 0 });
      this.offers.push(noOffer());
    }
  }

  /** Returns the score that the client's next offer must beat. */
  offer(client: LightClient, index: number, id: number, score: number): number {
    const weakest = this.weakestFor(client);
    if (score > weakest.score) {
      weakest.client = client;
      weakest.index = index;
      weakest.id = id;
      weakest.score = score;
    }
    return this.weakestFor(client).score;
  }

  /** The ids of the client's particles that have a light. */
  heldBy(client: LightClient): number[] {
    return this.holders.filter((holder) => holder.client === client).map(({ id }) => id);
  }

  withdraw(client: LightClient): void {
    for (const offer of this.offers) if (offer.client === client) Object.assign(offer, noOffer());
    for (const holder of this.holders) if (holder.client === client) this.free(holder);
  }

  /** The offer that a new one would replace: one of the client's own if it is at its limit. */
  private weakestFor(client: LightClient): Offer {
    let own = 0;
    for (const offer of this.offers) if (offer.client === client) own++;
    let weakest: Offer | undefined;
    for (const offer of this.offers) {
      if ((own < client.limit || offer.client === client) && !(weakest && weakest.score <= offer.score))
        weakest = offer;
    }
    return weakest as Offer;
  }

  private holderOf(client: LightClient | undefined, id?: number) {
    for (const holder of this.holders) if (holder.client === client && (!client || holder.id === id)) return holder;
    return undefined;
  }

  private assign(): void {
    for (const holder of this.holders) {
      if (holder.client && !this.offers.some(({ client, id }) => client === holder.client && id === holder.id))
        this.free(holder);
    }
    for (const offer of this.offers) {
      const { client, id, index } = offer;
      const holder = client && (this.holderOf(client, id) ?? this.holderOf(undefined));
      offer.client = undefined;
      offer.score = 0;
      if (!holder) continue;
      if (!holder.client) holder.light.teleport();
      holder.client = client;
      holder.id = id;
      shine(holder.light, client.emitter, index);
    }
  }

  private free(holder: LightPool['holders'][number]): void {
    holder.client = undefined;
    holder.light.intensity = 0;
  }
}

class PooledLight extends PointLight {
  constructor() {
    super({ intensity: 0 });
    this.write('incidental', 1);
  }
}

function shine(light: PointLight, emitter: RenderedEmitter, index: number): void {
  const { f32 } = emitter.link.heap;
  const read = (name: string) =>
    emitter.reads[name].offsets.map((offset) => f32[offset + index * emitter.reads[name].stride]);
  light.position.copy(position.fromArray(read('position')).applyMatrix4(emitter.getFrameMatrix(toWorld)));
  light.color = read('color');
  [light.intensity] = read('intensity');
  [light.distance] = read('distance');
}
