import { groupBy } from '../../shared/group-by.js';
import { lastSegment, type NamedFile, parseUrl } from './source.js';

/** Finds the files that a model names, however its exporter spelt them. */
export class LinkedFiles {
  private readonly byName: Map<string, NamedFile[]>;

  constructor(
    /** The model's own file. */
    private readonly model: string | NamedFile,
    /** Those that came with it. */
    files: readonly NamedFile[],
  ) {
    this.byName = groupBy(files, ({ path }) => comparable(lastSegment(path)));
  }

  /** None if it is not at hand. */
  find(uri: string): string | NamedFile | undefined {
    if (/^(https?|blob):/i.test(uri)) return uri;
    const slashed = uri.replace(/\\|%5c/gi, '/');
    // A path on the artist's own machine or network can only mean the file of that name beside the model.
    const path = /^([a-z]:|file:|\\\\)/i.test(uri) ? lastSegment(slashed) : slashed;
    const { model } = this;
    if (typeof model !== 'string') return this.findDropped(path, model);
    // Exporters leave names such as "Material #1 50%.png" and "skin:1.png" unescaped.
    const escaped = path.replaceAll('#', '%23').replace(/%(?![\da-f]{2})/gi, '%25');
    return parseUrl(escaped.startsWith('/') ? escaped : `./${escaped}`, model);
  }

  private findDropped(path: string, model: NamedFile): NamedFile | undefined {
    const decoded = unescapePath(path);
    const spellings = [
      decoded,
      path,
      decoded.replace(/[?#].*/, ''),
      unescapePath(decoded),
      decoded.replaceAll('+', ' '),
    ];
    for (const spelling of spellings) {
      const namesakes = this.byName.get(comparable(lastSegment(spelling)));
      if (!namesakes) continue;
      const wanted = model.path.split('/').slice(0, -1);
      for (const segment of spelling.split('/')) {
        if (segment === '..') wanted.pop();
        else if (segment !== '.') wanted.push(segment);
      }
      // A drop may have lost some of its folders, so the best file is the one whose path ends most alike.
      const scores = namesakes.map((file) => likeness(file.path.split('/'), wanted));
      return namesakes[scores.reduce((best, score, at) => (score > scores[best] ? at : best), 0)];
    }
    return undefined;
  }
}

/** How many segments two paths end in alike. Of two that differ only in case, the exact one is a little ahead. */
function likeness(path: string[], wanted: string[]): number {
  let score = 0;
  for (let back = 1; back <= Math.min(path.length, wanted.length); back++) {
    const [one, other] = [path[path.length - back], wanted[wanted.length - back]];
    if (comparable(one) !== comparable(other)) return score;
    score += one === other ? 1 : 0.99;
  }
  return score + Number(path.length === wanted.length);
}

/** Unlike `decodeURIComponent`, it leaves a stray `%` as it is. */
function unescapePath(path: string): string {
  return new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get('path') as string;
}

/** Windows and macOS ignore case, and macOS stores accents apart from their letters. */
function comparable(name: string): string {
  return name.normalize().toLowerCase();
}
