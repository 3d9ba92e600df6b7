import { invalid } from '../../../shared/check.js';
import type { FontDescriptors } from '../../../shared/widgets/font.js';
import { type AssetSource, resolveSource } from '../../assets/source.js';
import { CoreWorld, type World } from '../../core/world.js';
import { checkOptions } from '../../values/schema.js';
import { checkString } from '../limits.js';
import { FontLibrary } from './font-library.js';

const checkDescriptor = (name: string, value: unknown) =>
  checkString(name, typeof value === 'number' ? `${value}` : value);
const CHECKS = { weight: checkDescriptor, style: checkString, stretch: checkString, unicodeRange: checkString };

/** As in CSS's `@font-face`. A variable font has a range of weights, such as `'100 900'`. */
export type LoadFontOptions = Omit<FontDescriptors, 'weight'> & { weight?: number | string };

/**
 * Loads a web font for measuring and for drawing, and resolves to whether that worked. It need not be awaited: text
 * is drawn in its fallback font until then. A failure goes to the page's `onError`, and the fallback stays.
 * Equal loads share one font.
 *
 * @example
 * await loadFont(world, 'Inter', '/fonts/inter.woff2', { weight: '100 900' });
 * text('Hello', { fontFamily: 'Inter, sans-serif' });
 */
export function loadFont<Events>(
  world: World<Events>,
  family: string,
  source: AssetSource,
  options: LoadFontOptions = {},
): Promise<boolean> {
  const library = libraryOf('loadFont()', world);
  checkFamily(family);
  const descriptors = checkOptions('loadFont()', CHECKS, options) as FontDescriptors;
  const resolved = resolveSource('the source of a font', source, library.link.baseUrl);
  return library.load(family, typeof resolved === 'string' ? resolved : resolved[0], descriptors);
}

/** Frees every font of a family, and gives up those that are still loading. Its text goes back to the fallback font. */
export function unloadFont<Events>(world: World<Events>, family: string): void {
  libraryOf('unloadFont()', world).unload(checkFamily(family));
}

function libraryOf<Events>(caller: string, world: World<Events>): FontLibrary {
  if (!(world instanceof CoreWorld)) throw invalid(`the first argument of ${caller}`, 'a world', world);
  return world.service(FontLibrary);
}

function checkFamily(family: string): string {
  if (/^[^"'\\\n,]+$/.test(checkString('family', family))) return family;
  throw invalid('family', 'one name, unquoted', family);
}
