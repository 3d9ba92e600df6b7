import { now } from '../../../shared/clock.js';
import { TextField } from '../controls/text-field.js';
import type { Panel } from '../panel/panel.js';
import type { WidgetPointerEvent } from '../tree/events.js';
import type { Widget } from '../tree/widget.js';
import { type Aim, findTarget, type Target } from './aim.js';
import type { Focus } from './focus.js';
import { Grip } from './grip.js';
import { isInteractive, lineage } from './solid.js';

const PRIMARY = 1;
/** Presses within this many milliseconds and panel pixels of one another are a double or triple click. */
const REPEAT = { time: 500, distance: 6 };
/** A move of fewer panel pixels is rounding error. */
const STILL = 1e-6;

interface Press {
  panel: Panel;
  grip: Grip;
  down: WidgetPointerEvent;
  /** The widget that took the press, and alone hears the rest of it. */
  captor: Widget | undefined;
  x: number;
  y: number;
}

let nextId = 0;

/** One pointer's hover and capture. A widget's handler may change any tree, so each step checks what it relies on. */
export class PointerTrack<Kind extends Aim = Aim> {
  /** What it is on. A drag that began on no panel is on none. */
  target: Target | undefined;
  /** The text field that will get the focus if this finger lifts now. */
  tapped: Widget | undefined;
  shift = false;
  buttons = 0;
  private readonly id = nextId++;
  private hovered: readonly Widget[] = [];
  /** The panel on which the first button went down. */
  private holder: Panel | undefined;
  private press: Press | undefined;
  /** What handlers threw. It waits until the event has run its course, so that no press or hover is left half done. */
  private readonly thrown: unknown[] = [];
  private last: { down: WidgetPointerEvent; time: number } | undefined;

  constructor(
    readonly aim: Kind,
    readonly kind: string,
    private readonly panels: ReadonlySet<Panel>,
    private readonly focus: Focus,
  ) {}

  get panel(): Panel | undefined {
    return this.holder ?? this.target?.panel;
  }

  /** The CSS cursor, or the empty string if it is on no panel. */
  get cursor(): string {
    const widgets = this.press?.captor ? lineage(this.press.captor) : this.hovered;
    return this.panel ? (widgets.find(({ cursor }) => cursor)?.cursor ?? 'default') : '';
  }

  get takesWheel(): boolean {
    return this.hovered.some(({ takesWheel }) => takesWheel);
  }

  /** Follows the aim, and then acts on any change of the buttons. */
  update(buttons = this.buttons): void {
    const before = this.buttons;
    this.follow();
    this.buttons = buttons;
    if (buttons === 0) this.holder = undefined;
    else if (before === 0) this.holder = this.target?.panel;
    if (buttons & ~before & PRIMARY) this.begin();
    else if (before & ~buttons & PRIMARY) this.end('up');
    if (before !== 0 && buttons === 0) this.follow();
    this.rethrow();
  }

  scroll(deltaX: number, deltaY: number): boolean {
    const wheel = { ...this.event('wheel'), deltaX, deltaY };
    const taken = this.hovered.some((widget) => this.tell(widget, wheel));
    this.rethrow();
    return taken;
  }

  /** Gives up the press with no click, and leaves what it is on. */
  cancel(): void {
    this.buttons = 0;
    this.holder = this.target = undefined;
    this.end('cancel');
    this.hover([]);
    this.rethrow();
  }

  /** Returns whether the widget takes the event, as one that throws does. */
  private tell(widget: Widget | undefined, event: WidgetPointerEvent): boolean {
    try {
      return widget?.handlePointer(event) ?? false;
    } catch (thrown) {
      this.thrown.push(thrown);
      return true;
    }
  }

  private rethrow(): void {
    if (this.thrown.length > 0) throw this.thrown.splice(0)[0];
  }

  private follow(): void {
    const { aim, press } = this;
    const isFree = this.buttons === 0 || this.holder !== undefined;
    this.target = aim.prepare() && isFree ? findTarget(this.panels, aim) : undefined;
    if (press?.captor && !this.holds(press)) this.end('cancel');
    const under = lineage(this.target?.widget);
    const captor = this.press?.captor;
    this.hover(captor && !under.includes(captor) ? [] : under);
    if (this.press?.captor) this.drag(this.press, this.press.captor);
  }

  private holds({ panel, captor }: Press): boolean {
    return (
      this.panels.has(panel) && isInteractive(panel) && captor?.tree === panel.tree && captor.shown && captor.enabled
    );
  }

  private hover(widgets: readonly Widget[]): void {
    const left = this.hovered;
    this.hovered = widgets;
    for (const widget of left) if (!widgets.includes(widget)) this.tell(widget, this.event('leave'));
    for (const widget of widgets) if (!left.includes(widget)) this.tell(widget, this.event('enter'));
  }

  private begin(): void {
    const { target } = this;
    const focusable = this.hovered.find((widget) => widget.focusable);
    // A finger that only scrolls past a field must not bring up the keyboard.
    if (this.kind === 'touch' && focusable instanceof TextField) this.tapped = focusable;
    else this.focus.press(focusable);
    if (!target) return;
    const down = this.event('down');
    down.clicks = this.countClicks(down);
    const grip = new Grip(this.aim, target.panel, down);
    const press: Press = { panel: target.panel, grip, down, captor: undefined, x: down.x, y: down.y };
    this.press = press;
    for (const widget of this.hovered) {
      // Beforehand, so that a widget whose handler removes its panel still hears the end.
      press.captor = widget;
      if (this.tell(widget, down)) return;
    }
    press.captor = undefined;
  }

  private drag(press: Press, captor: Widget): void {
    const held = press.grip.follow();
    const move = this.event('move', held);
    const thief = captor.keepsDrag ? undefined : lineage(captor.parent).find((above) => above.steals(move, press.down));
    // A click counts where its control is now.
    const hit = captor.isClicked && !thief ? this.aim.hit(press.panel, true) : held;
    if (!hit || (!thief && Math.hypot(hit.x - press.x, hit.y - press.y) < STILL)) return;
    press.x = hit.x;
    press.y = hit.y;
    if (thief) {
      press.captor = thief;
      this.tapped = undefined;
      this.tell(captor, this.event('cancel', press));
      this.tell(thief, press.down);
    }
    this.tell(press.captor, this.event('move', press));
  }

  private end(type: 'up' | 'cancel'): void {
    const { press, tapped } = this;
    this.press = this.tapped = undefined;
    if (tapped && type === 'up') this.focus.press(tapped);
    this.tell(press?.captor, this.event(type, press));
  }

  private countClicks(down: WidgetPointerEvent): number {
    const { last } = this;
    const time = now();
    this.last = { down, time };
    if (!last || time - last.time > REPEAT.time) return 1;
    return Math.hypot(down.x - last.down.x, down.y - last.down.y) > REPEAT.distance ? 1 : (last.down.clicks ?? 1) + 1;
  }

  private event(type: WidgetPointerEvent['type'], at: { x: number; y: number } | undefined = this.target) {
    const { id: pointer, kind, shift } = this;
    return { type, pointer, x: at?.x ?? -1, y: at?.y ?? -1, touch: kind === 'touch', shift } as WidgetPointerEvent;
  }
}
