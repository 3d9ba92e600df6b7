import type { InputEvent, KeyInput, PointerInput } from '../../../shared/input.js';
import type { PageUpdate } from '../../../shared/widget-page.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { World } from '../../core/world.js';
import type { InputFilter } from '../../input/input.js';
import type { Pointer } from '../../input/pointer.js';
import { TextField } from '../controls/text-field.js';
import type { Panel } from '../panel/panel.js';
import type { Widget } from '../tree/widget.js';
import { type Aim, CanvasAim } from './aim.js';
import { Focus } from './focus.js';
import { PageMirror } from './page-mirror.js';
import { PointerTrack } from './pointer-track.js';
import { isInteractive } from './solid.js';

/** The keys whose meaning is not their code, for an event that gives only the code. */
const KEY_OF_CODE: Record<string, string> = { Space: ' ', NumpadEnter: 'Enter' };
/** The codes of the keys that make a letter a shortcut. */
const MODIFIER = /^(Control|Meta|Alt)/;

/** Takes over when the last panel is removed. The page's events for it may still be on their way. */
const NO_PANELS: InputFilter = {
  point(_, pointer) {
    this.latch(pointer);
    return false;
  },
  takes: ({ type }) => type === 'mirror',
  latch(pointer) {
    pointer.panel = undefined;
  },
};

/**
 * Takes input to the widgets of a world. It acts on each event as it arrives, between ticks, so nothing is merged
 * away and a paused world's panels still work.
 */
export class Interaction extends Component implements InputFilter {
  readonly proxy = undefined;
  readonly panels = new Set<Panel>();
  readonly focus = new Focus(this.panels);
  private readonly pointers = new Map<number, PointerTrack<CanvasAim>>();
  private readonly mirror = new PageMirror(this.panels, this.focus, (update) => this.tellPage(update));
  private readonly heldModifiers = new Set<string>();
  /** The mouse or the pen that moved last. */
  private hovering: PointerTrack | undefined;

  /** Kept apart from `world`, since a handler may remove the last panel while an event is being handled. */
  constructor(private readonly ownWorld: World) {
    super();
  }

  /** The world's one instance, which lives for as long as a link uses it. */
  static use(link: ComponentLink): Interaction {
    return link.use(Interaction, () => new Interaction(link.world));
  }

  add(panel: Panel): void {
    const changed = (widget: Widget) => {
      if (this.mirror.widgetChanged(panel, widget)) this.markChanged();
    };
    panel.tree.observer = {
      focusChanged: () => {
        this.focus.follow(panel);
        this.markChanged();
      },
      structureChanged: (widget) => this.rearrange(panel, widget),
      semanticsChanged: changed,
      editChanged: changed,
    };
    this.panels.add(panel);
    this.focus.follow(panel);
    this.rearrange(panel);
  }

  remove(panel: Panel): void {
    this.panels.delete(panel);
    panel.tree.observer = undefined;
    this.refresh(panel);
    if (this.focus.panel === panel) this.focus.panel = undefined;
  }

  /** Call it when a panel is shown, hidden or set up anew. */
  refresh(panel: Panel): void {
    if (!this.panels.has(panel) || !isInteractive(panel)) panel.tree.focus(undefined);
    this.rearrange(panel);
  }

  track<Kind extends Aim>(aim: Kind, kind: string): PointerTrack<Kind> {
    return new PointerTrack(aim, kind, this.panels, this.focus);
  }

  point({ id, kind, x, y, buttons, shift = false, blocked = false, time }: PointerInput, pointer: Pointer): boolean {
    const track = this.pointers.get(id) ?? this.track(new CanvasAim(this.ownWorld), kind);
    this.pointers.set(id, track);
    if (kind !== 'touch') this.hovering = track;
    Object.assign(track.aim, { x, y, blocked });
    track.shift = shift;
    const { panel: held, buttons: before } = track;
    track.update(buttons);
    if (track.panel && buttons !== before) this.mirror.refreshPassive = true;
    const isDeclined = before === 0 && buttons !== 0 && !blocked && !track.panel;
    if (isDeclined && this.link?.renderSettings?.attached) this.tellPage({ declined: [id, time] });
    this.flush();
    // A tap's handler may have hidden the panel, and the game should still learn where the tap fell.
    pointer.panel = track.panel ?? (kind === 'touch' ? held : undefined);
    return pointer.panel !== undefined;
  }

  takes(event: Exclude<InputEvent, PointerInput>): boolean {
    let taken = false;
    if (event.type === 'blur') this.heldModifiers.clear();
    if (event.type === 'key' && MODIFIER.test(event.code)) {
      if (event.down) this.heldModifiers.add(event.code);
      else this.heldModifiers.delete(event.code);
    }
    if (event.type === 'key') taken = event.down && this.pressKey(event);
    else if (event.type === 'wheel') taken = this.hovering?.scroll(event.x, event.y) ?? false;
    else if (event.type === 'pointerGone') this.leave(event.id);
    else if (event.type === 'blur') for (const id of this.pointers.keys()) this.leave(id);
    else if (event.type === 'mirror') this.mirror.receive(event);
    else return false;
    if (taken || event.type === 'mirror') this.mirror.refreshPassive = true;
    // What has scrolled under the mouse is now hovered.
    if (taken) this.hovering?.update();
    this.flush();
    return taken || event.type === 'mirror';
  }

  latch(pointer: Pointer): void {
    pointer.panel = this.pointers.get(pointer.id)?.panel;
  }

  override onAdd(link: ComponentLink): void {
    this.ownWorld.input.filter = this;
    link.on('endOfTick', (dt) => {
      if (this.mirror.age(dt)) this.markChanged();
      // The camera, a panel or a mesh may have moved under a pointer that is still, or carried the caret along.
      if (this.pointers.size > 0 || this.focus.widget) this.markChanged();
      for (const track of this.pointers.values()) track.update();
    });
  }

  override onRemove(): void {
    this.ownWorld.input.filter = NO_PANELS;
    for (const id of this.pointers.keys()) this.leave(id);
    this.flush();
  }

  override publish(): void {
    this.flush();
  }

  private rearrange(panel: Panel, widget: Widget = panel.tree.root): void {
    this.mirror.structureChanged(panel, widget);
    this.markChanged();
  }

  private pressKey({ code, key = KEY_OF_CODE[code] ?? code, shift, repeat }: KeyInput): boolean {
    const { widget } = this.focus;
    if (!widget) return false;
    if (widget instanceof TextField && !/^(Enter|Escape|Tab)$/.test(key)) {
      // Typing arrives as edits. A key comes only until the page has heard of the focus, and must not be lost.
      if (this.heldModifiers.size === 0 && [...key].length === 1) widget.type(key);
      else if (key === 'Backspace') widget.backspace();
      return true;
    }
    if (key !== 'Tab') return this.focus.pressKey({ key, shift, repeat });
    // A browser moves the focus through the mirror itself, and on to the rest of its page.
    if (!this.link?.renderSettings) this.focus.step(shift ? -1 : 1);
    return true;
  }

  private leave(id: number): void {
    const track = this.pointers.get(id);
    this.pointers.delete(id);
    if (track === this.hovering) this.hovering = undefined;
    track?.cancel();
  }

  private tellPage(update: PageUpdate): void {
    this.ownWorld.input.request({ type: 'widgets', update });
  }

  private flush(): void {
    let finger: PointerTrack | undefined;
    for (const track of this.pointers.values()) if (track.tapped) finger = track;
    this.mirror.flush(this.hovering, finger);
  }
}

/** The panels that are in a world, in the order in which they were added. */
export function panelsOf({ input: { filter } }: World): Panel[] {
  return filter instanceof Interaction ? [...filter.panels] : [];
}
