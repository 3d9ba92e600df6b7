import type { MeasureFunction, Node } from 'yoga-layout/load';
import { applyStyle, type LayoutStyle } from './layout-style.js';

export interface Size {
  width: number;
  height: number;
}

/** A leaf whose content has a size of its own. */
export interface Measurable {
  measure?(maxWidth: number): Size;
}

/** Something that Yoga asked of a leaf, and the answer. An axis whose size Yoga had settled already is NaN. */
interface Question extends Size {
  maxWidth: number;
}

const MODE = { undefined: 0, exactly: 1 } as const;
const MAX_QUESTIONS = 12;

/** A widget's node in Yoga. It keeps from Yoga every change that cannot alter the layout. */
export class LayoutNode {
  style: LayoutStyle = {};
  private parent: LayoutNode | undefined;
  /** Everything that Yoga may have cached of the leaf. Null once that is too much to be worth checking. */
  private questions: Question[] | null = [];

  constructor(
    readonly yoga: Node,
    private readonly content: Measurable,
  ) {
    // Yoga holds its callbacks for as long as the node lives, and must not keep a dropped tree from being collected.
    if (content.measure) yoga.setMeasureFunc(LayoutNode.answerFor(new WeakRef(this)));
  }

  /** Makes it a child of `parent`, unless it is one already. */
  link(parent: LayoutNode, index: number): void {
    if (this.parent) return;
    this.parent = parent;
    parent.yoga.insertChild(this.yoga, index);
  }

  unlink(): void {
    this.parent?.yoga.removeChild(this.yoga);
    this.parent = undefined;
  }

  /** Returns whether layout is due. */
  restyle(style: LayoutStyle): boolean {
    const differs = applyStyle(this.yoga, style, this.style);
    this.style = style;
    return differs;
  }

  /** For content that changed. Layout is due, and this returns true, only if it would now answer Yoga differently. */
  remeasure(): boolean {
    if (this.questions?.every(this.hasSameAnswer, this)) return false;
    this.questions = [];
    this.yoga.markDirty();
    return true;
  }

  private hasSameAnswer(question: Question): boolean {
    const { width, height } = (this.content as Required<Measurable>).measure(question.maxWidth);
    return !(Math.abs(width - question.width) > 0 || Math.abs(height - question.height) > 0);
  }

  private static answerFor(reference: WeakRef<LayoutNode>): MeasureFunction {
    return (width, widthMode, _, heightMode) => {
      const node = reference.deref() as LayoutNode;
      const maxWidth = widthMode === MODE.undefined ? Infinity : width;
      const size = (node.content as Required<Measurable>).measure(maxWidth);
      const question = {
        maxWidth,
        width: widthMode === MODE.exactly ? Number.NaN : size.width,
        height: heightMode === MODE.exactly ? Number.NaN : size.height,
      };
      if (node.questions?.length === MAX_QUESTIONS) node.questions = null;
      node.questions?.push(question);
      return size;
    };
  }
}
