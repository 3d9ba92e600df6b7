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
    if (URL.canParse(source, base)) return new URL(source, base).href;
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

/** Finds the file that a model at `home` names by `uri`, however its exporter spelt that. None if it is not at hand. */
export function findLinked(uri: string, home: string | NamedFile, files: NamedFile[]): string | NamedFile | undefined {
  if (/^(https?|blob):/i.test(uri)) return uri;
  let path = uri.replaceAll('\\', '/');
  // A path on the artist's own machine can only mean the file of that name beside the model.
  if (/^([a-z]|file):/i.test(path)) path = lastSegment(path);
  const base = typeof home === 'string' ? home : toUrl(home);
  // Exporters leave names such as "Material #1 50%.png" unescaped.
  const escaped = path.replaceAll('#', '%23').replace(/%(?![\da-f]{2})/gi, '%25');
  if (!URL.canParse(escaped, base)) return undefined;
  const url = new URL(escaped, base).href;
  // Only a file on this machine may name another.
  if (typeof home === 'string') return url.startsWith('file:') && !home.startsWith('file:') ? undefined : url;
  // A drop may have lost its folders.
  const wanted = comparable(url);
  return (
    files.find((file) => comparable(toUrl(file)) === wanted) ??
    files.find((file) => lastSegment(comparable(toUrl(file))) === lastSegment(wanted)) ??
    files.find((file) => lastSegment(file.path) === lastSegment(path))
  );
}

export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function toNamedFile(blob: Blob): NamedFile {
  const { webkitRelativePath, name } = blob as Partial<File>;
  return { path: webkitRelativePath || name || 'the given data', blob };
}

function toUrl({ path }: NamedFile): string {
  return `file:///${path.split('/').map(encodeURIComponent).join('/')}`;
}

/** Windows and macOS ignore case, and macOS stores accents apart from their letters. */
function comparable(url: string): string {
  const decoded = new URLSearchParams(`path=${url.replace(/[+&]/g, encodeURIComponent)}`).get('path') as string;
  return decoded.normalize().toLowerCase();
}
