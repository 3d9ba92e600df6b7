import { checkFunction, checkNumber, invalid, POSITIVE, withDefaults } from '../../shared/check.js';
import { fromReport, type TwinloopError } from '../../shared/errors.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { Texture, type TextureView } from '../materials/index.js';
import { TEXTURE_VIEW_DEFAULTS } from '../materials/texture.js';
import { assetError } from './asset-error.js';
import type { ModelClip } from './clip.js';
import { Download, nameOf } from './download.js';
import { type BuiltMaterials, buildMaterials, fillSlots } from './gltf/build-materials.js';
import type { ParseControls, ParseRequest } from './gltf/gltf-file.js';
import { unpackClip } from './gltf/packed-clip.js';
import { Parser } from './gltf/parser.js';
import { checkImageSizes } from './image-size.js';
import { lendClips } from './lend-clips.js';
import { hideAtRest, Model } from './model.js';
import { ModelStore } from './model-store.js';
import { type LoadControls, SharedLoads } from './shared-loads.js';
import { type AssetSource, resolveSource } from './source.js';

export interface LoadOptions extends LoadControls {
  /** Megabytes. It holds for an asset's files together, and again for a model's data once decoded. */
  sizeLimit?: number;
}

export interface LoadModelOptions extends LoadOptions {
  /** The name or index of one of the file's scenes. By default, the one that the file names. */
  scene?: string | number;
}

export interface LoadTextureOptions extends LoadOptions, Partial<TextureView> {
  /** Whether the image's top row is at v = 1, as in three.js. The UVs of a glTF model need `false`. */
  flipY?: boolean;
}

const LOAD_DEFAULTS = { sizeLimit: 512 };
const MAX_REPORTS = 20;
const SLICE_MILLISECONDS = 3;
const PROGRESS_MILLISECONDS = 250;

/** A world's loaded models and textures. */
export class AssetLibrary extends Component {
  readonly proxy = undefined;
  declare link: ComponentLink;
  private readonly parser = new Parser();
  private readonly modelLoads = new SharedLoads<Model>((model) => this.link.release(model.content.stores[0]));
  private readonly textureLoads = new SharedLoads<Texture>();
  /** Each with how many loads of it have not been released. */
  private readonly models = new Map<unknown, { model: Model; loads: number }>();
  private readonly textures = new Map<unknown, WeakRef<Texture>>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (!this.textures.get(key)?.deref()) this.textures.delete(key);
  });
  private lastProgress = -Infinity;

  async loadModel(given: AssetSource, options: LoadModelOptions, base: string | undefined): Promise<Model> {
    const { scene, sizeLimit } = checkLoadOptions('loadModel()', options, ['scene']);
    if (scene !== undefined && typeof scene !== 'string') checkNumber('scene', scene, { integer: true, min: 0 });
    const source = resolveSource('the source of a model', given, base);
    const key = typeof source === 'string' ? JSON.stringify([source, scene, sizeLimit]) : Symbol();
    let held = options.signal?.aborted ? undefined : this.models.get(key);
    if (!held) {
      const read = (controls: ParseControls) =>
        this.readModel(key, { source, scene, sizeLimit }, this.watched(controls));
      const model = await this.modelLoads.join(key, options, read);
      held = this.models.get(key) ?? { model, loads: 0 };
      this.models.set(key, held);
    }
    held.loads++;
    return held.model;
  }

  async loadTexture(given: AssetSource, options: LoadTextureOptions, base: string | undefined): Promise<Texture> {
    const others = ['flipY', ...Object.keys(TEXTURE_VIEW_DEFAULTS)] as (keyof LoadTextureOptions)[];
    const { signal, onProgress, sizeLimit, flipY, ...view } = checkLoadOptions('loadTexture()', options, others);
    // Made for its checks, so that a bad setting is refused before the download.
    new Texture({ ...view, flipY, bytes: new Uint8Array() });
    const source = resolveSource('the source of a texture', given, base);
    if (typeof source !== 'string' && source.length > 1) throw invalid('the source of a texture', 'one file', given);
    const file = typeof source === 'string' ? source : source[0];
    const key = typeof source === 'string' ? JSON.stringify([source, flipY ?? true, sizeLimit]) : Symbol();
    const read = async (controls: ParseControls) => {
      const bytes = await new Download(sizeLimit, controls.signal, this.watched(controls).onProgress).read(file);
      checkImageSizes(nameOf(file), [bytes], sizeLimit);
      const texture = new Texture({ bytes, name: nameOf(file), flipY });
      if (typeof key === 'string') {
        this.textures.set(key, new WeakRef(texture));
        this.collected.register(texture, key);
      }
      return texture;
    };
    const known = signal?.aborted ? undefined : this.textures.get(key)?.deref();
    const original = known ?? (await this.textureLoads.join(key, options, read));
    return Object.keys(view).length > 0 ? original.with(view) : original;
  }

  private async readModel(key: unknown, request: ParseRequest, controls: ParseControls): Promise<Model> {
    const { link } = this;
    const parsed = await this.parser.parse(request, controls);
    const built: BuiltMaterials = { materials: [], problems: [] };
    const clips: ModelClip[] = [];
    const store = new ModelStore(parsed.data);
    function* unpack() {
      yield* buildMaterials(parsed, built);
      for (const clip of parsed.clips) yield void clips.push(unpackClip(clip));
      yield* store.copy();
    }
    link.own(store);
    try {
      await runInSlices(unpack(), controls.signal);
    } catch (error) {
      link.release(store);
      throw error;
    }
    this.report(parsed.data.name, [...parsed.problems.map(fromReport), ...built.problems]);
    const onRelease = this.releaserOf(key, store);
    const whole = new Model({
      ...fillSlots(parsed.slots, built.materials),
      data: store.data,
      box: parsed.wholeBox,
      scene: parsed.scene,
      clips,
      stores: [store],
      onRelease,
      lendClips,
    });
    return hideAtRest(whole, parsed.box);
  }

  /** Made apart from `readModel`, whose closures would keep the parsed copy of the model alive. */
  private releaserOf(key: unknown, store: ModelStore): () => void {
    return () => {
      const held = this.models.get(key);
      if (held?.model.content.stores[0] !== store || --held.loads > 0) return;
      this.models.delete(key);
      this.link.release(store);
    };
  }

  private report(name: string, problems: TwinloopError[]): void {
    for (const problem of problems.slice(0, MAX_REPORTS)) this.link.report(problem);
    const [next, ...rest] = problems.slice(MAX_REPORTS);
    if (next)
      this.link.report(assetError(name, `has ${rest.length + 1} more faults, such as: ${next.detail}`, next.code));
  }

  /** Also tells the page that a load is moving. */
  private watched({ signal, onProgress }: ParseControls): ParseControls {
    return {
      signal,
      onProgress: (progress) => {
        onProgress(progress);
        if (performance.now() - this.lastProgress < PROGRESS_MILLISECONDS) return;
        this.lastProgress = performance.now();
        this.link.reportProgress();
      },
    };
  }
}

function checkLoadOptions<Options extends LoadOptions>(
  owner: string,
  options: Options,
  others: readonly (keyof Options & string)[],
) {
  const checked = withDefaults(owner, options, LOAD_DEFAULTS as Partial<Options>, ['signal', 'onProgress', ...others]);
  const { signal, onProgress, sizeLimit } = checked;
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw invalid('signal', 'an AbortSignal', signal);
  if (onProgress !== undefined) checkFunction('onProgress', onProgress);
  return { ...options, sizeLimit: checkNumber('sizeLimit', sizeLimit, POSITIVE) };
}

/** Runs `work` to its end, and lets ticks run between its slices. */
async function runInSlices(work: Iterable<void>, signal: AbortSignal): Promise<void> {
  let start = performance.now();
  for (const _ of work) {
    if (performance.now() - start >= SLICE_MILLISECONDS) {
      await new Promise((resolve) => setTimeout(resolve));
      start = performance.now();
    }
    signal.throwIfAborted();
  }
}
