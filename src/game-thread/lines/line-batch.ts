import { LINE, LINE_BATCH_PROXY, type LineBatchDescription, type LineDepth } from '../../shared/lines/line-records.js';
import { Component } from '../component.js';
import type { ComponentLink } from '../component-link.js';
import { defineMaterial, type Material, useMaterial } from '../materials/index.js';
import type { LineStyle } from './line-style.js';

const { from: FROM, to: TO, color: COLOR, stroke: STROKE } = LINE;
const materials: Partial<Record<LineDepth, Material>> = {};

/** Lines of one depth that are drawn in one call. */
export abstract class LineBatch extends Component {
  readonly proxy = LINE_BATCH_PROXY;
  /** Two views of the memory that holds the records. */
  protected floats: Float32Array = new Float32Array();
  protected words: Int32Array = new Int32Array();
  private readonly origin = new Float64Array(3);
  private materialId = 0;

  constructor(private readonly depth: LineDepth) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    materials[this.depth] ??= defineMaterial({
      name: `${this.depth} lines`,
      shading: 'unlit',
      blend: 'transparent',
      depthTest: this.depth === 'world',
      fog: false,
      toneMapped: false,
    });
    this.materialId = useMaterial(link, materials[this.depth] as Material).id;
  }

  override describe(): LineBatchDescription {
    return { depth: this.depth, material: this.materialId };
  }

  /** Writes an `ORIGIN` record near `point`. The lines that follow are relative to it. */
  protected writeOrigin(record: number, point: ArrayLike<number>): void {
    for (let axis = 0; axis < 3; axis++) this.origin[axis] = this.floats[record + axis] = Math.fround(point[axis]);
  }

  /** Writes a `LINE` record. `ends` holds its two points in world space. */
  protected writeLine(record: number, ends: Float64Array, style: LineStyle): void {
    const { floats, words, origin } = this;
    const x = origin[0];
    const y = origin[1];
    const z = origin[2];
    floats[record + FROM] = ends[0] - x;
    floats[record + FROM + 1] = ends[1] - y;
    floats[record + FROM + 2] = ends[2] - z;
    words[record + COLOR] = style.colorWord;
    floats[record + TO] = ends[3] - x;
    floats[record + TO + 1] = ends[4] - y;
    floats[record + TO + 2] = ends[5] - z;
    words[record + STROKE] = style.strokeWord;
  }
}
