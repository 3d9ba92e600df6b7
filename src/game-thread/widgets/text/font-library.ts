import { show } from '../../../shared/check.js';
import { fromReport, toReport } from '../../../shared/errors.js';
import {
  FONT_PROXY,
  type FontDescription,
  type FontDescriptors,
  noteFontChange,
} from '../../../shared/widgets/font.js';
import type { NamedFile } from '../../assets/source.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { isEqual } from '../panel/draw-list.js';
import { fontListenersOf, forgetFonts } from './font.js';

const SIZE_LIMIT_MB = 64;

/** One file of a family, from when it is asked for. */
interface Face {
  family: string;
  descriptors: FontDescriptors;
  url: string | undefined;
  controller: AbortController;
  loaded?: Promise<boolean>;
  resource?: FontResource;
}

/** A world's web fonts. */
export class FontLibrary extends Component {
  readonly proxy = undefined;
  declare link: ComponentLink;
  /** In the order of their arrival. Of those with equal descriptors, the last is used first. */
  private readonly faces = new Set<Face>();

  load(family: string, file: string | NamedFile, descriptors: FontDescriptors): Promise<boolean> {
    const url = typeof file === 'string' ? file : undefined;
    const face: Face = { family, descriptors, url, controller: new AbortController() };
    const last = this.describedAlike(face).at(-1);
    if (url && last?.url === url) return last.loaded as Promise<boolean>;
    this.faces.add(face);
    face.loaded = this.install(face, file).then(
      () => true,
      (thrown) => {
        const problem = `font ${show(family)} is not a usable TTF, OTF or WOFF file`;
        if (this.faces.delete(face)) this.link.report(fromReport(toReport(thrown, 'ASSET_INVALID', problem)));
        return false;
      },
    );
    this.link.holdFences(face.loaded);
    return face.loaded;
  }

  unload(family: string): void {
    for (const face of this.faces) if (isSameFamily(face.family, family)) this.drop(face);
  }

  private async install(face: Face, file: string | NamedFile): Promise<void> {
    const { link, faces } = this;
    const { family, descriptors, controller } = face;
    const { Download } = await import('../../assets/download.js');
    const bytes = await new Download(SIZE_LIMIT_MB, controller.signal, () => link.reportProgress()).read(file);
    const measured =
      typeof FontFace === 'undefined' ? undefined : await new FontFace(family, bytes, descriptors).load();
    controller.signal.throwIfAborted();
    const arrived = this.describedAlike(face).filter(({ resource }) => resource);
    const equal = arrived.find(({ resource }) => resource?.holds(bytes));
    if (equal && equal === arrived.at(-1)) {
      face.resource = equal.resource;
      equal.resource = undefined;
    } else face.resource = link.world.add(new FontResource(family, descriptors, bytes, measured));
    if (equal) this.drop(equal);
    faces.delete(face);
    faces.add(face);
  }

  private describedAlike({ family, descriptors }: Face): Face[] {
    return [...this.faces].filter(
      (face) => isSameFamily(face.family, family) && isEqual(face.descriptors, descriptors),
    );
  }

  private drop(face: Face): void {
    this.faces.delete(face);
    face.controller.abort();
    if (face.resource) this.link.world.remove(face.resource);
  }
}

/** As in CSS, case does not count. */
function isSameFamily(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

/** A font file in the heap, for the renderer, and the face by which this thread measures. */
class FontResource extends Component {
  readonly proxy = FONT_PROXY;
  private description!: FontDescription;

  constructor(
    private readonly family: string,
    private readonly descriptors: FontDescriptors,
    private file: Uint8Array,
    private readonly measured: FontFace | undefined,
  ) {
    super();
  }

  holds(file: Uint8Array): boolean {
    const { pointer, bytes } = this.description;
    const { u8 } = (this.link as ComponentLink).heap;
    return file.length === bytes && file.every((byte, index) => byte === u8[pointer + index]);
  }

  override onAdd(link: ComponentLink): void {
    const { family, descriptors, file, measured } = this;
    const pointer = link.allocate(file.length, `font ${show(family)}`);
    link.heap.u8.set(file, pointer);
    this.description = { family, descriptors, pointer, bytes: file.length };
    this.file = new Uint8Array();
    if (measured) self.fonts.add(measured);
    measureAgain(link);
  }

  override onRemove(link: ComponentLink): void {
    if (this.measured) self.fonts.delete(this.measured);
    measureAgain(link);
  }

  override describe(): FontDescription {
    return this.description;
  }
}

function measureAgain({ world }: ComponentLink): void {
  noteFontChange();
  forgetFonts();
  for (const listener of fontListenersOf(world)) listener();
}
