import { type ErrorCode, TwinloopError } from '../../shared/errors.js';
import { MEGABYTE } from '../../shared/heap.js';
import type { NamedFile } from './source.js';

/** Bytes of all of an asset's files. `total` grows as more files become known. */
export interface LoadProgress {
  loaded: number;
  total: number;
}

interface NodeGlobals {
  process?: { getBuiltinModule(name: 'node:fs'): { openAsBlob(path: URL): Promise<Blob> } };
}

/** Reads the files of one asset, which together stay within one limit. */
export class Download {
  /** Where each URL led, after redirects. */
  readonly finalUrls = new Map<string, string>();
  private readonly progress: LoadProgress = { loaded: 0, total: 0 };

  constructor(
    /** In megabytes. */
    readonly sizeLimit: number,
    private readonly signal: AbortSignal,
    private readonly onProgress: (progress: LoadProgress) => void,
  ) {}

  async read(file: string | NamedFile): Promise<Uint8Array<ArrayBuffer>> {
    const name = nameOf(file);
    try {
      const { stream, size } = await this.open(file);
      const bytes = await this.drain(name, stream, size);
      if (!isHtml(bytes)) return bytes;
      const remedy = 'Check the address: many servers answer an unknown one with their index page.';
      throw new TwinloopError('ASSET_INVALID', `${name} is an HTML page. ${remedy}`);
    } catch (cause) {
      if (cause instanceof TwinloopError) throw cause;
      throw new TwinloopError('ASSET_FETCH_FAILED', `${name} could not be read. ${explain(file, cause)}`, { cause });
    }
  }

  /** Refuses an asset that takes `bytes` in the state that `what` names. */
  checkSize(what: string, bytes: number): void {
    if (bytes <= this.sizeLimit * MEGABYTE) return;
    const size = `${+(bytes / MEGABYTE).toFixed(2)} MB or more, and the limit is ${this.sizeLimit} MB`;
    throw new TwinloopError('LIMIT_REACHED', `${what} takes ${size}. Make it smaller, or raise the sizeLimit option.`);
  }

  private async open(file: string | NamedFile): Promise<{ stream: ReadableStream<Uint8Array>; size: number }> {
    const { process } = globalThis as NodeGlobals;
    let blob: Blob;
    if (typeof file !== 'string') {
      blob = file.blob;
    } else if (process && file.startsWith('file:')) {
      blob = await process.getBuiltinModule('node:fs').openAsBlob(new URL(file));
    } else {
      const response = await fetch(file, { signal: this.signal });
      if (!response.ok) {
        await response.body?.cancel();
        const status = `${response.status} ${response.statusText}`.trim();
        throw new TwinloopError('ASSET_FETCH_FAILED', `${nameOf(file)} answered ${status}. Check the address.`);
      }
      if (response.url) this.finalUrls.set(file, response.url);
      return {
        stream: response.body ?? new Blob().stream(),
        size: Number(response.headers.get('Content-Length')) || 0,
      };
    }
    return { stream: blob.stream(), size: blob.size };
  }

  private async drain(
    name: string,
    stream: ReadableStream<Uint8Array>,
    size: number,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const { progress } = this;
    const reader = stream.getReader();
    const chunks: Uint8Array[] = [];
    let length = 0;
    progress.total += size;
    try {
      for (;;) {
        this.signal.throwIfAborted();
        this.checkSize(name, progress.total);
        const { value } = await reader.read();
        if (!value) break;
        chunks.push(value);
        // A server may state no length, or that of the compressed file.
        progress.total += Math.max(length + value.length, size) - Math.max(length, size);
        progress.loaded += value.length;
        length += value.length;
        this.onProgress({ ...progress });
      }
    } finally {
      reader.cancel().catch(() => {});
    }
    const bytes = new Uint8Array(length);
    let offset = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, offset);
      offset += chunk.length;
    }
    return bytes;
  }
}

/** What errors call a file. */
export function nameOf(file: string | NamedFile): string {
  if (typeof file !== 'string') return file.path;
  return file.startsWith('data:') ? 'a data: URL' : file;
}

/** The error for an asset that is at fault. `fault` goes on from its name. */
export function assetError(name: string, fault: string, code: ErrorCode = 'ASSET_INVALID'): TwinloopError {
  return new TwinloopError(code, `${name} ${fault}`);
}

function isHtml(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype html|!--|html|head|body|script|meta)/i.test(new TextDecoder().decode(bytes.subarray(0, 256)));
}

function explain(file: string | NamedFile, cause: unknown): string {
  if (typeof file !== 'string') return `It may be a folder, or have changed since it was chosen (${cause}).`;
  if (file.startsWith('file:')) return `Check that the file exists (${cause}).`;
  // A browser tells a script nothing of why a request failed.
  if (typeof location === 'undefined' || file.startsWith(`${location.origin}/`)) {
    return `Check the address and the connection (${cause}).`;
  }
  return (
    'Its server is out of reach, or CORS or COEP blocked it. A file on another origin needs the header ' +
    `"Access-Control-Allow-Origin: ${location.origin}", or a copy on this one.`
  );
}
