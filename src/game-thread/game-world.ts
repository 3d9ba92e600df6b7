import { checkNumber } from '../shared/check.js';
import type { EventMap } from '../shared/game-definition.js';
import type { InputEvent } from '../shared/input.js';
import type { AssetLibrary, LoadModelOptions, LoadTextureOptions } from './assets/asset-library.js';
import { Detail } from './assets/detail.js';
import type { Model } from './assets/model.js';
import type { AssetSource } from './assets/source.js';
import type { Engine } from './core/engine.js';
import { CoreWorld } from './core/world.js';
import { Input } from './input/input.js';
import { Environment } from './lighting/environment.js';
import { Lines } from './lines/lines.js';
import type { Texture } from './materials/index.js';
import { Shaders } from './materials/shaders.js';
import { type RaycastOptions, type RayHit, type RayLike, RayQuery } from './raycast/ray-query.js';
import { RayTargets } from './raycast/ray-targets.js';
import { Camera } from './scene/camera.js';
import { createRandom } from './values/random.js';

declare module './core/world.js' {
  interface World<Events> extends GameWorld<Events> {}
}

/** A world with the built-in features. */
export class GameWorld<Events = EventMap> extends CoreWorld<Events> {
  readonly camera: Camera;
  readonly input: Input;
  /** A number from 0 up to 1. The sequence depends only on the world's seed. */
  readonly random: () => number;

  /** @internal */
  constructor(engine: Engine) {
    super(engine);
    this.input = new Input((request) => engine.notify({ twinloop: 'inputRequest', request }));
    engine.onTickStart = () => this.input.latch();
    engine.clock.on('pauseChange', () => {
      // A tick that pauses has seen all input so far, and after a throw it needs that to finish with.
      if (!this.paused || !engine.midTick) this.input.markStale();
    });
    this.random = createRandom(engine.settings.seed);
    this.camera = this.add(new Camera());
    // The stored cache is warmed while the game loads, also if its first material comes later.
    if (engine.renderSettings?.shaderCache) this.service(Shaders);
  }

  /** Draws lines and shapes, one call each. */
  get lines(): Lines {
    return this.service(Lines);
  }

  /** Background, image-based lighting and fog. */
  get environment(): Environment {
    return this.service(Environment);
  }

  /** How finely models are drawn. */
  get detail(): Detail {
    return this.service(Detail);
  }

  /** The shader variants of this world's materials. */
  get shaders(): Shaders {
    return this.service(Shaders);
  }

  /**
   * While the world is paused, calls `callback` after each input event, with `input` latched as for a tick. Returns a
   * function that stops it.
   *
   * @example
   * world.onTick(() => world.input.keys.pressed('KeyP') && world.pause());
   * world.onPausedInput(() => world.input.keys.pressed('KeyP') && world.resume());
   */
  onPausedInput(callback: () => void): () => void {
    const stop = this.engine.clock.on('pausedInput', callback);
    // Reading them has the page send those that it knows already. No tick may have done so yet.
    void this.input.gamepads;
    return stop;
  }

  /** @internal */
  receiveInput(event: InputEvent): void {
    const { input, engine } = this;
    const wasPaused = this.paused;
    input.receive(event);
    // A tick that a throw has cut short keeps its input, to finish with.
    if (!wasPaused || !this.paused || engine.midTick || !engine.clock.has('pausedInput')) return;
    input.latch(true);
    engine.clock.call('pausedInput');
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

  private async assets(): Promise<AssetLibrary> {
    return this.service((await import('./assets/asset-library.js')).AssetLibrary);
  }
}
