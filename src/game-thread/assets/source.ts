import { invalid } from '../../shared/check.js';

/** A URL (in Node also a path), bytes, a `File`, or the files of one model, as a drop or a file input gives them. */
export type AssetSource = string | URL | ArrayBuffer | ArrayBufferView | Blob | Iterable<File> | ArrayLike<File>;

export interface NamedFile {
  path: string;
  blob: Blob;
}

/** An absolute URL, or files. It can be posted to a worker. */
export type ResolvedSource = string | NamedFile[];

interface NodeGlobals {
  process: { getBuiltinModule(name: 'node:url'): { pathToFileURL(path: string): URL } };
}

/** Checks a source. A relative URL starts from `base`. Node has none, and takes it for a path. */
export function resolveSource(
  name: string,
  source: AssetSource,
  base: string | undefined = globalThis.location?.href,
): ResolvedSource {
  if (source instanceof URL) return source.href;
  if (typeof source === 'string' && source.trim()) {
    if (base === undefined && !/^(https?|file|data|blob):/i.test(source)) {
      return (globalThis as unknown as NodeGlobals).process.getBuiltinModule('node:url').pathToFileURL(source).href;
    }
    const url = parseUrl(source, base);
    if (url) return url;
  } else if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return [toNamedFile(new Blob([source as BufferSource]))];
  } else if (source instanceof Blob) {
    return [toNamedFile(source)];
  } else {
    const files = Array.from<unknown>(Object(source));
    if (files.length > 0 && files.every((file) => file instanceof Blob)) return files.map(toNamedFile);
  }
  throw invalid(name, 'a URL, bytes, a File or a list of Files', source);
}

/** None for an address that is not one. */
export function parseUrl(address: string, base: string | undefined): string | undefined {
  try {
    return new URL(address, base).href;
  } catch {
    return undefined;
  }
}

export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function toNamedFile(blob: Blob): NamedFile {
  const { webkitRelativePath, name } = blob as Partial<File>;
  return { path: (webkitRelativePath || name || 'the given data').replaceAll('\\', '/'), blob };
}
