import { TwinloopError } from '../../shared/errors.js';
import { type FontDescription, noteFontChange } from '../../shared/widgets/font.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';

/** Counts the fonts that have come and gone, so that panels know when their text is stale. */
export function createFontChanges() {
  return { count: 0, dispose() {} };
}

/** Makes a web font known to this thread's canvases. */
export function createFontProxy(context: ProxyContext, description: FontDescription): RenderProxy {
  const { family, descriptors, pointer, bytes } = description;
  // An attached renderer may be on the page.
  const { fonts } = (globalThis as { document?: WorkerGlobalScope }).document ?? (self as WorkerGlobalScope);
  const changes = context.shared(createFontChanges);
  const announce = () => {
    noteFontChange();
    changes.count++;
  };
  context.heap.cover(pointer + bytes);
  const face = new FontFace(family, context.heap.u8.slice(pointer, pointer + bytes), descriptors);
  fonts.add(face);
  context.hold(
    face.load().then(announce, (thrown) => {
      const problem = `font "${family}" could not be read (${thrown}), and its text is drawn in another`;
      context.report(new TwinloopError('ASSET_INVALID', `${problem}. Use WOFF2, WOFF, TTF or OTF.`));
    }),
  );
  return {
    dispose() {
      fonts.delete(face);
      announce();
    },
  };
}
