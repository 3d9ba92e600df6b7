import { LINE, LINE_BATCH_PROXY, type LineBatchDescription, type LineDepth } from '../../shared/lines/line-records.js';
import { Component } from '../component.js';
import type { ComponentLink } from '../component-link.js';
import { defineMaterial, type Material, useMaterial } from '../materials/index.js';
import type { VectorLike } from '../values/vector.js';
import type { LineStyle } from './line-style.js';

type Point = readonly number[] & { x: number; y: number; z: number };

const { isFinite: isFiniteNumber } = Number;
const { from: FROM, to: TO, color: COLOR, stroke: STROKE } = LINE;
const materials: Partial<Record<LineDepth, Material>> = {};

/** Lines of one depth that are drawn in one call. */
export abstract class LineBatch extends Component {
  readonly proxy = LINE_BATCH_PROXY;
  /** Two views of the memory that holds the records. */
  protected floats: Float32Array = new Float32Array();
  protected words: Int32Array = new Int32Array();
  private originX = 0;
  private originY = 0;
  private originZ = 0;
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
  protected writeOrigin(record: number, point: readonly number[]): void {
    this.originX = this.floats[record] = Math.fround(point[0]);
    this.originY = this.floats[record + 1] = Math.fround(point[1]);
    this.originZ = this.floats[record + 2] = Math.fround(point[2]);
  }

  /**
   * Writes a `LINE` record, and says whether both ends were vectors. They go from the caller's objects to the record
   * with no stop: taking them through `readVector` first doubles the cost of a line.
   */
  protected writeLine(record: number, from: VectorLike, to: VectorLike, style: LineStyle): boolean {
    const { words } = this;
    words[record + COLOR] = style.colorWord;
    words[record + STROKE] = style.strokeWord;
    return this.writeEnd(record + FROM, from as Point) && this.writeEnd(record + TO, to as Point);
  }

  private writeEnd(word: number, point: Point): boolean {
    if (!point) return false;
    return point.length === 3
      ? this.writePoint(word, point[0], point[1], point[2])
      : this.writePoint(word, point.x, point.y, point.z);
  }

  private writePoint(word: number, x: number, y: number, z: number): boolean {
    if (!(isFiniteNumber(x) && isFiniteNumber(y) && isFiniteNumber(z))) return false;
    const { floats } = this;
    floats[word] = x - this.originX;
    floats[word + 1] = y - this.originY;
    floats[word + 2] = z - this.originZ;
    return true;
  }
}
