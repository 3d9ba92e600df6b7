import {
  ELEMENT_WORDS,
  KIND,
  type Kind,
  type LineBatchDescription,
  type LineDepth,
  LOOP_SIZE,
  STYLE,
} from '../../shared/lines/line-records.js';
import { LINE_BATCH_PROXY } from '../../shared/lines/proxy-names.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { usePlainMaterial } from '../materials/plain-material.js';
import type { LineStyle } from './line-style.js';

/** The id of a material that shows its colour as it is. */
export function useLineMaterial(link: ComponentLink, kind: Kind, depth: LineDepth): number {
  const name = `${depth} ${['lines', 'lines', 'solids', 'blended solids'][kind]}`;
  return usePlainMaterial(link, name, {
    shading: 'unlit',
    blend: kind === KIND.solid ? 'opaque' : 'transparent',
    twoSided: kind >= KIND.solid,
    depthTest: depth === 'world',
    fog: false,
    toneMapped: false,
  });
}

/** Elements of one kind and depth that are drawn in one call. */
export abstract class LineBatch extends Component {
  readonly proxy = LINE_BATCH_PROXY;
  protected readonly elementWords: number;
  /** Two views of the memory that holds the records. */
  protected floats: Float32Array = new Float32Array();
  protected words: Int32Array = new Int32Array();
  protected originX = 0;
  protected originY = 0;
  protected originZ = 0;
  private materialId = 0;

  constructor(
    private readonly kind: Kind,
    private readonly depth: LineDepth,
  ) {
    super();
    this.elementWords = ELEMENT_WORDS[kind];
  }

  override onAdd(link: ComponentLink): void {
    this.materialId = useLineMaterial(link, this.kind, this.depth);
  }

  override describe(): LineBatchDescription {
    return { kind: this.kind, depth: this.depth, material: this.materialId };
  }

  /** Writes a `STYLE` record whose origin is near `point`. The elements that follow are relative to it. */
  protected writeStyle(record: number, style: LineStyle, point: ArrayLike<number>): void {
    const { floats, words } = this;
    this.originX = floats[record + STYLE.origin] = Math.fround(point[0]);
    this.originY = floats[record + STYLE.origin + 1] = Math.fround(point[1]);
    this.originZ = floats[record + STYLE.origin + 2] = Math.fround(point[2]);
    words[record + STYLE.color] = style.color.word;
    words[record + STYLE.stroke] = style.stroke;
    floats[record + STYLE.thickness] = style.thickness;
    floats[record + STYLE.period] = style.period;
  }

  protected writeElement(record: number, points: Float64Array): void {
    const { floats } = this;
    for (let word = 0; word + 3 <= this.elementWords; word += 3) {
      floats[record + word] = points[word] - this.originX;
      floats[record + word + 1] = points[word + 1] - this.originY;
      floats[record + word + 2] = points[word + 2] - this.originZ;
    }
    if (this.kind === KIND.joined) floats[record + LOOP_SIZE] = points[LOOP_SIZE];
  }
}
