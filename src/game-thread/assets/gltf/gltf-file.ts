import { listNames, show } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { assetError } from '../asset-error.js';
import { Download, type LoadProgress, nameOf } from '../download.js';
import { LinkedFiles } from '../linked-files.js';
import type { NamedFile, ResolvedSource } from '../source.js';
import { type Container, readContainer } from './container.js';
import { readDataUri } from './data-uri.js';
import type { GltfBufferView, GltfJson } from './gltf-json.js';
import { Limits } from './limits.js';

type Bytes = Uint8Array<ArrayBuffer>;

export interface ParseRequest {
  source: ResolvedSource;
  scene: string | number | undefined;
  sizeLimit: number;
}

export interface ParseControls {
  signal: AbortSignal;
  onProgress(progress: LoadProgress): void;
}

/** A glTF's JSON, and the way to the files that it names. */
export class GltfFile {
  readonly json: GltfJson;
  readonly limits: Limits;
  /** What the model loads in spite of. Each is here once. */
  readonly problems = new Map<string, TwinloopError>();
  private readonly linked = new Map<string, Promise<Bytes>>();

  private constructor(
    /** What errors call it. */
    readonly name: string,
    readonly download: Download,
    private readonly container: Container,
    private readonly files: LinkedFiles,
  ) {
    this.json = container.json;
    this.limits = new Limits(name, download);
  }

  static async open(
    { source, sizeLimit }: ParseRequest,
    { signal, onProgress }: ParseControls,
    beginStep: () => void,
  ): Promise<GltfFile> {
    const download = new Download(sizeLimit, signal, onProgress);
    const main = typeof source === 'string' ? source : chooseModel(source);
    const name = nameOf(main);
    const bytes = await download.read(main);
    const files =
      typeof source === 'string'
        ? new LinkedFiles(download.finalUrls.get(source) ?? source, [])
        : new LinkedFiles(main, source);
    beginStep();
    return new GltfFile(name, download, readContainer(name, bytes), files);
  }

  report(problem: TwinloopError): void {
    this.problems.set(problem.detail, problem);
  }

  /** Reports a part of the file that changes the picture, and that a model cannot hold. */
  leaveOut(what: string): void {
    if (this.problems.has(what)) return;
    const fault = `is shown without ${what}, which Twinloop does not support.`;
    this.problems.set(what, assetError(this.name, fault, 'ASSET_UNSUPPORTED'));
  }

  /** The error for something that is wrong inside the file. */
  invalid(fault: string): TwinloopError {
    return assetError(this.name, `is not valid glTF: ${fault}. Export it again, or check it with the glTF Validator.`);
  }

  /** The entry of one of the file's lists that an index refers to. */
  at<Entry>(list: readonly Entry[] | undefined, index: number | undefined, kind: string): Entry {
    const entry = Number.isInteger(index) ? list?.[index as number] : undefined;
    if (entry === undefined || entry === null)
      throw this.invalid(`it refers to ${kind} ${show(index)}, which it does not have`);
    return entry;
  }

  /** Empty for a buffer with no data of its own, such as the one that meshopt decodes into. */
  async buffer(index: number): Promise<Bytes> {
    const { uri } = this.at(this.json.buffers, index, 'buffer');
    if (uri) return this.read(uri, 'buffer');
    return this.container.binary ?? new Uint8Array(0);
  }

  async bufferView(index: number): Promise<Bytes> {
    const view = this.at(this.json.bufferViews, index, 'buffer view');
    return this.slice(await this.buffer(view.buffer), view);
  }

  /** The bytes of a range of a buffer, which must have them all. */
  slice(bytes: Bytes, { buffer, byteOffset = 0, byteLength }: GltfBufferView): Bytes {
    const end = byteOffset + byteLength;
    if (byteOffset >= 0 && end <= bytes.length) return bytes.subarray(byteOffset, end);
    const { uri } = this.at(this.json.buffers, buffer, 'buffer');
    const label = uri && !isDataUri(uri) ? show(uri) : buffer;
    const fault = `its buffer ${label} has ${bytes.length} of at least ${end} bytes`;
    throw assetError(this.name, `is truncated: ${fault}. Download or export it again.`);
  }

  read(uri: string, kind: string): Promise<Bytes> {
    const bytes = this.linked.get(uri) ?? this.fetch(uri.trim(), kind);
    this.linked.set(uri, bytes);
    return bytes;
  }

  private async fetch(uri: string, kind: string): Promise<Bytes> {
    if (isDataUri(uri)) return readDataUri(uri);
    this.limits.count('files', 1);
    const file = this.files.find(uri);
    const missing = (reason: string) => assetError(this.name, `lacks a ${kind}: ${reason}`, 'ASSET_MISSING_PART');
    if (!file) throw missing(`${show(uri)} did not come with it. Pass all of its files together, or load it by URL.`);
    try {
      return await this.download.read(file);
    } catch (error) {
      throw error instanceof TwinloopError && error.code.startsWith('ASSET_') ? missing(error.detail) : error;
    }
  }
}

export function isDataUri(uri: string): boolean {
  return /^\s*data:/i.test(uri);
}

function chooseModel(files: NamedFile[]): NamedFile {
  // macOS leaves a "._" twin of each file in archives.
  const models = files.length > 1 ? files.filter(({ path }) => /(^|\/)(?!\._)[^/]*\.(glb|gltf)$/i.test(path)) : files;
  if (models.length === 1) return models[0];
  const names = (models.length > 0 ? models : files).map(({ path }) => path);
  const message = `the files must include one .glb or .gltf, but include ${models.length} (${listNames(names, String)}).`;
  throw new TwinloopError('INVALID_ARGUMENT', `${message} Pass one model with its buffers and textures.`);
}
