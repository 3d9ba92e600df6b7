import { checkBoolean, checkText } from '../../../shared/check.js';
import type { Size } from '../layout/layout-node.js';
import type { PanelItem } from '../panel/draw-list.js';
import type { Semantics } from '../tree/events.js';
import { contentBox } from '../tree/surfaces.js';
import { Widget } from '../tree/widget.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { PARAGRAPH_CHECKS, type ParagraphOptions, TextBlock } from './text-block.js';

export interface TextOptions extends WidgetOptions, ParagraphOptions {
  text?: string;
  /** Has a screen reader announce each change, as for a notice or an error. */
  live?: boolean;
}

/** Enough for the credits or a licence. */
const MAX_LENGTH = 100_000;
const checkContent = (name: string, value: unknown) => checkText(name, value, MAX_LENGTH);
const KIND = {
  name: 'text',
  checks: { ...WIDGET_CHECKS, ...PARAGRAPH_CHECKS, text: checkContent, live: checkBoolean },
};

export class TextWidget extends Widget<TextOptions> {
  private readonly block = new TextBlock();

  /** @internal */
  constructor(options: TextOptions) {
    super(KIND, options);
  }

  get text(): string {
    return this.values.text ?? '';
  }

  set text(text: string) {
    this.store('text', checkContent('text', text));
  }

  /** @internal */
  override get solid(): boolean {
    return true;
  }

  /** @internal */
  override semantics(): Semantics | undefined {
    if (this.speaker) return undefined;
    return { role: 'text', name: this.values.name ?? this.text, disabled: !this.enabled, live: this.values.live };
  }

  /** @internal */
  override measure(maxWidth: number): Size {
    return this.block.use(this.text, this.values, this.theme).measure(maxWidth);
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    super.paint(items);
    this.block.use(this.text, this.values, this.theme).paint(items, contentBox(this), this.theme.text);
  }
}

/**
 * Text in any script. It wraps to the room that it is given, and breaks at each `\n`.
 *
 * @example
 * const score = text('0', { fontSize: 48, fontWeight: 700 });
 * score.text = `${points}`;
 */
export function text(content: string, options: Omit<TextOptions, 'text'> = {}): TextWidget {
  const widget = new TextWidget(options);
  widget.text = content;
  return widget;
}
