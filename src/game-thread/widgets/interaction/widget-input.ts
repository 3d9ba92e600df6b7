import { checkBoolean, checkText, invalid, withDefaults } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { CoreWorld, type World } from '../../core/world.js';
import { TextField } from '../controls/text-field.js';
import { Widget } from '../tree/widget.js';
import type { Focus } from './focus.js';
import { Interaction, panelsOf } from './interaction.js';

/** No browser gives a pointer this id. */
const CLICK_POINTER = -2;

/** Works a world's widgets from code: for a gamepad, a keyboard on a panel, or a test. */
export class WidgetInput {
  /** @internal */
  constructor(private readonly world: World) {}

  /** The widget that gets the keys. */
  get focused(): Widget | undefined {
    return this.focus?.widget;
  }

  /** Moves the focus as Tab does, but from the last control round to the first. */
  focusNext(): void {
    this.focus?.step(1);
  }

  focusPrevious(): void {
    this.focus?.step(-1);
  }

  blur(): void {
    this.focus?.set(undefined);
  }

  /** Gives the focused widget a key, named as `KeyboardEvent.key` does. Returns whether it took it. */
  pressKey(key: string, options: { shift?: boolean } = {}): boolean {
    const { shift } = withDefaults('pressKey()', options, { shift: false });
    const event = { key: checkText('the key', key), shift: checkBoolean('shift', shift) };
    return this.focus?.pressKey(event) ?? false;
  }

  /** Puts `text` in place of the focused field's selection. Returns whether a text field has the focus. */
  type(text: string): boolean {
    checkText('what is typed', text);
    const { field } = this;
    field?.type(text);
    return field !== undefined;
  }

  /** Deletes the focused field's selection, or else the character before its caret. */
  backspace(): boolean {
    const { field } = this;
    field?.backspace();
    return field !== undefined;
  }

  /** Where the middle of a widget is on the canvas, in CSS pixels. */
  locate(widget: Widget): { x: number; y: number } {
    if (!(widget instanceof Widget)) throw invalid('what is located', 'a widget', widget);
    const panel = panelsOf(this.world).find(({ tree }) => tree === widget.tree);
    if (!panel) throw new TwinloopError('INVALID_STATE', 'this widget is on no panel of this world. Add it first.');
    if (!panel.tree.layOut()) {
      throw new TwinloopError('INVALID_STATE', 'the layout engine is still loading. Await world.fence() first.');
    }
    const { bounds } = widget;
    const { x, y } = panel.pixelToCanvas(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2);
    return { x, y };
  }

  /** Clicks the canvas there, as a user would. If something covers the widget, that gets the click. */
  click(widget: Widget): void {
    const { input } = this.world;
    const pointer = { type: 'pointer', id: CLICK_POINTER, kind: 'touch', ...this.locate(widget) } as const;
    input.receive({ ...pointer, buttons: 1 });
    input.receive({ ...pointer, buttons: 0 });
    input.receive({ type: 'pointerGone', id: CLICK_POINTER });
  }

  private get focus(): Focus | undefined {
    const { filter } = this.world.input;
    return filter instanceof Interaction ? filter.focus : undefined;
  }

  private get field(): TextField | undefined {
    return this.focused instanceof TextField ? this.focused : undefined;
  }
}

/**
 * @example
 * const ui = widgetInput(world);
 * world.onTick(() => {
 *   const [pad] = world.input.gamepads;
 *   if (pad?.pressed('down')) ui.focusNext();
 *   if (pad?.pressed('south')) ui.pressKey('Enter');
 * });
 */
export function widgetInput<Events>(world: World<Events>): WidgetInput {
  if (!(world instanceof CoreWorld)) throw invalid('the world', 'a world', world);
  return new WidgetInput(world as World);
}
