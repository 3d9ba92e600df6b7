import { type DrawItem, type DrawListChange, ROOT_KEY } from '../../../shared/widgets/draw-list.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { Texture } from '../../materials/index.js';
import { useTexture } from '../../materials/use.js';

export type PanelItem = DrawItem<Texture>;

/** What a panel shows, as a tree of keyed items. Only those that changed are sent. Items must not be changed in place. */
export class DrawList {
  private readonly items: (PanelItem | undefined)[] = [{ kind: 'group', x: 0, y: 0, children: [] }];
  private readonly freeKeys: number[] = [];
  private readonly changed = new Set([ROOT_KEY]);
  /** The items as the renderer has them. */
  private readonly sent: (PanelItem | undefined)[] = [];
  /** The textures that those hold in the world, each with how many images show it. */
  private readonly textures = new Map<Texture, { resource: ReturnType<typeof useTexture>; images: number }>();

  get hasChanges(): boolean {
    return this.changed.size > 0;
  }

  get hasSent(): boolean {
    return this.sent.length > 0;
  }

  get(key: number): PanelItem | undefined {
    return this.items[key];
  }

  /** Returns the item's key. It is drawn once a group lists that. */
  add(item: PanelItem): number {
    const key = this.freeKeys.pop() ?? this.items.length;
    this.set(key, item);
    return key;
  }

  set(key: number, item: PanelItem): void {
    if (isEqual(item, this.items[key])) return;
    this.items[key] = item;
    this.changed.add(key);
  }

  /** Its group must stop listing it in the same tick. A group's children are not deleted with it. */
  delete(key: number): void {
    if (!this.items[key]) return;
    this.items[key] = undefined;
    this.freeKeys.push(key);
    this.changed.add(key);
  }

  /** Makes every item due, for a proxy that has seen none. */
  resend(): void {
    this.items.forEach((item, key) => {
      if (item) this.changed.add(key);
    });
  }

  /** For a panel that has left its world, whose link has given the textures back. */
  forgetSent(): void {
    this.sent.length = 0;
    this.textures.clear();
  }

  takeChanges(link: ComponentLink): DrawListChange {
    const change: DrawListChange = [];
    for (const key of this.changed) {
      const [before, item] = [this.sent[key], this.items[key]];
      if (item?.kind === 'image') this.countImage(link, item.texture, 1);
      this.sent[key] = item;
      if (before?.kind === 'image') this.countImage(link, before.texture, -1);
      if (item || before) change.push([key, item ? this.encode(item) : null]);
    }
    this.changed.clear();
    return change;
  }

  /** All that was sent, and none of the changes since, for a new proxy. */
  takeSent(): DrawListChange {
    return this.sent.flatMap((item, key): DrawListChange => (item ? [[key, this.encode(item)]] : []));
  }

  private encode(item: PanelItem): DrawItem {
    return item.kind === 'image' ? { ...item, texture: this.textures.get(item.texture)?.resource.id as number } : item;
  }

  private countImage(link: ComponentLink, texture: Texture, step: 1 | -1): void {
    const held = this.textures.get(texture) ?? { resource: useTexture(link, texture), images: 0 };
    held.images += step;
    this.textures.set(texture, held);
    if (held.images > 0) return;
    this.textures.delete(texture);
    link.release(held.resource);
  }
}

/** Arrays and plain objects are compared by value, and textures by identity. */
export function isEqual(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  if (Array.isArray(first) && Array.isArray(second)) {
    return first.length === second.length && first.every((value, index) => isEqual(value, second[index]));
  }
  if (!isPlain(first) || !isPlain(second)) return false;
  for (const name in first) if (!isEqual(first[name], second[name])) return false;
  for (const name in second) if (!(name in first) && second[name] !== undefined) return false;
  return true;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return (value as object | undefined)?.constructor === Object;
}
