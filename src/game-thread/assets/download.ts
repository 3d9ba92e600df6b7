import { shorten, TwinloopError } from '../../shared/errors.js';
import { abortedError, assetError, checkSize } from './asset-error.js';
import type { NamedFile } from './source.js';
import { StallTimer } from './stall-timer.js';

/** Bytes of all of an asset's files. `total` grows as more files become known. */
export interface LoadProgress {
  loaded: number;
  total: number;
}

interface NodeGlobals {
  process?: { getBuiltinModule(name: 'node:fs'): { openAsBlob(path: URL): Promise<Blob> } };
}

/** How long a download may wait for its headers, and for its next byte. A server may make the file on request. */
const STALL_SECONDS = { answer: 300, byte: 30 };
/** A signed URL would leave no room in a message for its cause. */
const MAX_NAME_LENGTH = 200;

/** The timers of this thread's downloads, the oldest first. */
const waiting = new Set<StallTimer>();

/** Reads the files of one asset, which together stay within one limit. */
export class Download {
  /** Where each URL led, after redirects. */
  readonly finalUrls = new Map<string, string>();
  readonly progress: LoadProgress = { loaded: 0, total: 0 };
  private readonly aborts = new Set<() => void>();

  constructor(
    /** In megabytes. */
    readonly sizeLimit: number,
    private readonly signal: AbortSignal,
    private readonly onProgress: (progress: LoadProgress) => void,
  ) {
    signal.addEventListener('abort', () => {
      for (const abort of this.aborts) abort();
    });
  }

  async read(file: string | NamedFile): Promise<Uint8Array<ArrayBuffer>> {
    const name = nameOf(file);
    try {
      const bytes = await this.wait(name, async (signal, onBytes) => {
        const { stream, size } = await this.open(file, signal);
        return this.drain(name, stream, size, signal, onBytes);
      });
      if (!isHtml(bytes)) return bytes;
      const remedy = 'Check the address: many servers answer an unknown one with their index page.';
      throw assetError(name, `is an HTML page. ${remedy}`);
    } catch (cause) {
      if (cause instanceof TwinloopError) throw cause;
      throw new TwinloopError('ASSET_FETCH_FAILED', `${name} could not be read. ${explain(file, cause)}`, { cause });
    }
  }

  /** Ends with `fetching`, or else when the load is aborted or `onBytes` has not been called for too long. */
  async wait<Value>(
    name: string,
    fetching: (signal: AbortSignal, onBytes: () => void) => Promise<Value>,
  ): Promise<Value> {
    const controller = new AbortController();
    const { signal } = controller;
    const abort = () => controller.abort(abortedError(this.signal));
    const timer = new StallTimer(STALL_SECONDS.answer, () => {
      const fault = `stalled: nothing came for ${timer.seconds} seconds. Check the connection and its server.`;
      controller.abort(assetError(name, fault, 'ASSET_FETCH_FAILED'));
    });
    // Browsers and servers queue requests, so a later download is not stalled while an earlier one moves.
    const onBytes = () => {
      timer.seconds = STALL_SECONDS.byte;
      let isLater = false;
      for (const other of waiting) {
        isLater ||= other === timer;
        if (isLater) other.reset();
      }
    };
    waiting.add(timer);
    this.aborts.add(abort);
    try {
      return await new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        if (this.signal.aborted) abort();
        else fetching(signal, onBytes).then(resolve, reject);
      });
    } finally {
      timer.stop();
      waiting.delete(timer);
      this.aborts.delete(abort);
    }
  }

  private async open(file: string | NamedFile, signal: AbortSignal) {
    const { process } = globalThis as NodeGlobals;
    let blob: Blob;
    if (typeof file !== 'string') {
      blob = file.blob;
    } else if (process && file.startsWith('file:')) {
      blob = await process.getBuiltinModule('node:fs').openAsBlob(new URL(file));
    } else {
      const response = await fetch(file, { signal });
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
    signal: AbortSignal,
    onBytes: () => void,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const { progress } = this;
    const reader = stream.getReader();
    const chunks: Uint8Array[] = [];
    let length = 0;
    progress.total += size;
    try {
      for (;;) {
        signal.throwIfAborted();
        onBytes();
        checkSize(name, progress.total, this.sizeLimit);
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
  if (typeof file !== 'string') return shorten(file.path, MAX_NAME_LENGTH);
  return file.startsWith('data:') ? 'a data: URL' : shorten(file, MAX_NAME_LENGTH);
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
