import { BufferAttribute, type BufferGeometry, type Color, DynamicDrawUsage } from 'three';

/** A geometry's colour attribute, which uploads only the span that a dab changed. */
export class ThreeCanvas {
  reached = 0;
  private readonly attribute: BufferAttribute;
  private first = 0;
  private last = 0;

  constructor(geometry: BufferGeometry) {
    const colors = new Float32Array(geometry.attributes.position.count * 4).fill(1);
    this.attribute = new BufferAttribute(colors, 4).setUsage(DynamicDrawUsage);
    geometry.setAttribute('color', this.attribute);
  }

  begin(): void {
    this.first = this.attribute.count;
    this.last = this.reached = 0;
  }

  paint(vertex: number, { r, g, b }: Color): void {
    this.attribute.setXYZW(vertex, r, g, b, 1);
    this.first = Math.min(this.first, vertex);
    this.last = Math.max(this.last, vertex);
    this.reached++;
  }

  upload(): void {
    if (this.reached === 0) return;
    this.attribute.addUpdateRange(this.first * 4, (this.last + 1 - this.first) * 4);
    this.attribute.needsUpdate = true;
  }
}
