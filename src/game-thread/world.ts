import { checkNumber, invalid } from '../shared/check.js';
import type { EventMap } from '../shared/game-definition.js';
import type { Viewport } from '../shared/input.js';
import type { Stats } from '../shared/vitals.js';
import type { AssetLibrary, LoadModelOptions, LoadTextureOptions } from './assets/asset-library.js';
import type { Model } from './assets/model.js';
import type { AssetSource } from './assets/source.js';
import type { Component } from './core/component.js';
import type { Engine } from './core/engine.js';
import type { TickCallback } from './core/loop/stage.js';
import type { Input } from './input/input.js';
import { Environment } from './lighting/environment.js';
import { Lines } from './lines/lines.js';
import type { Texture } from './materials/index.js';
import { Shaders } from './materials/shaders.js';
import { type RaycastOptions, type RayHit, type RayLike, RayQuery } from './raycast/ray-query.js';
import { RayTargets } from './raycast/ray-targets.js';
import { Camera } from './scene/camera.js';
import { createRandom } from './values/random.js';

/** The arguments after an event's name. A payload that may be undefined may be left out. */
type Payload<Value> = undefined extends Value ? [payload?: Value] : [payload: Value];

/** Everything that game code can reach. `Events` types what it emits to the page. */
export class World<Events = EventMap> {
  readonly camera: Camera;
  /** The size of the canvas, in CSS pixels. */
  readonly viewport: Readonly<Viewport> = { width: 1, height: 1, pixelRatio: 1 };
  /** A number from 0 up to 1. The sequence depends only on the world's seed. */
  readonly random: () => number;
  private readonly services = new Map<unknown, Component>();

  /** @internal */
  constructor(
    /** @internal */
    protected readonly engine: Engine,
  ) {
    engine.world = this as World;
    this.random = createRandom(engine.settings.seed);
    this.camera = this.add(new Camera());
    // The stored cache is warmed while the game loads, also if its first material comes later.
    if (engine.renderSettings?.shaderCache) this.service(Shaders);
  }

  /** The number of the tick that is running, or else of the last one. The first is 1. */
  get tick(): number {
    return this.engine.publisher.tick;
  }

  /** Simulated seconds at the end of that tick. */
  get time(): number {
    return this.tick * this.dt;
  }

  /** The fixed step, in seconds. */
  get dt(): number {
    return this.engine.dt;
  }

  get seed(): number {
    return this.engine.settings.seed;
  }

  /** Draws lines and shapes, one call each. */
  get lines(): Lines {
    return this.service(Lines);
  }

  /** Background, image-based lighting and fog. */
  get environment(): Environment {
    return this.service(Environment);
  }

  /** The shader variants of this world's materials. */
  get shaders(): Shaders {
    return this.service(Shaders);
  }

  /** @internal The world's one instance of a component class, which is added when first asked for. */
  service<Service extends Component>(type: new () => Service): Service {
    let service = this.services.get(type);
    if (!service?.link) {
      service = this.add(new type());
      this.services.set(type, service);
    }
    return service as Service;
  }

  get input(): Input {
    return this.engine.input;
  }

  add<Added extends Component>(component: Added): Added {
    this.engine.components.add(component);
    return component;
  }

  /** Takes a component out, if it is in. It may be added again. */
  remove(component: Component): void {
    this.engine.components.remove(component);
  }

  /**
   * Loads a glTF or GLB file. Ticks go on meanwhile, and loads of one URL share one model.
   *
   * @example
   * const model = await world.loadModel('/character.glb');
   * world.add(new StaticMesh(model));
   */
  async loadModel(source: AssetSource, options: LoadModelOptions = {}): Promise<Model> {
    return (await this.assets()).loadModel(source, options, this.engine.baseUrl);
  }

  /** Loads an image for materials or the environment. The render thread decodes it when it is first used. */
  async loadTexture(source: AssetSource, options: LoadTextureOptions = {}): Promise<Texture> {
    return (await this.assets()).loadTexture(source, options, this.engine.baseUrl);
  }

  /** The nearest triangle that a ray hits. */
  raycast(ray: RayLike, options: RaycastOptions = {}): RayHit | undefined {
    return this.service(RayTargets).cast(new RayQuery(ray, options, false))[0];
  }

  /** Each mesh, instance and crowd member that a ray hits, once, from near to far. */
  raycastAll(ray: RayLike, options: RaycastOptions = {}): RayHit[] {
    return this.service(RayTargets).cast(new RayQuery(ray, options, true));
  }

  /** What the camera sees at a pointer, or at any CSS pixel of the canvas. By default, at `input.pointer`. */
  pick(
    pixel: { x: number; y: number } | undefined = this.input.pointer,
    options: RaycastOptions = {},
  ): RayHit | undefined {
    if (pixel === undefined) return undefined;
    const ray = this.camera.rayThrough(
      checkNumber('the x to pick at', pixel?.x),
      checkNumber('the y to pick at', pixel.y),
    );
    return this.service(RayTargets).cast(new RayQuery(ray, options, false).clipTo(this.camera))[0];
  }

  /** Calls `callback` every tick, before particles simulate. Returns a function that stops it. */
  onTick(callback: TickCallback): () => void {
    return this.engine.stages.tick.add(callback);
  }

  /** Calls `callback` every tick, once particles are final and pools are assigned. Returns a function that stops it. */
  onPostSystemTick(callback: TickCallback): () => void {
    return this.engine.stages.postSystemTick.add(callback);
  }

  /** Sends an event to `app.on`. The payload is copied now, and a tick's events arrive together, in order. */
  emit<Name extends keyof Events & string>(name: Name, ...[payload]: Payload<Events[Name]>): void {
    let copy: unknown;
    try {
      copy = structuredClone(payload);
    } catch {
      throw invalid(`the payload of event "${name}"`, 'data that can be posted, with no function in it', payload);
    }
    this.engine.emit([name, copy]);
  }

  /** The figures that the page's `app.stats()` gives, for scaling a game's load. */
  stats(): Stats {
    return this.engine.vitals.read();
  }

  /** Resolves when the renderer has applied every change made so far. */
  fence(): Promise<void> {
    return this.engine.fence();
  }

  private async assets(): Promise<AssetLibrary> {
    return this.service((await import('./assets/asset-library.js')).AssetLibrary);
  }
}
