import { BufferAttribute, type BufferGeometry, Color, MathUtils, PlaneGeometry, Vector3 } from 'three';

const SIDE = 8;
/** A disc of this radius covers 1% of the terrain. */
export const RADIUS = SIDE * Math.sqrt(0.01 / Math.PI);

/** Dabs until little is left white, so that the picture does not depend on how many frames follow. */
export const LEAD_IN = 300;

/** Low hills that face the camera. `shuffled` numbers their vertices at random. */
export function createTerrain(vertices: number, shuffled: boolean): BufferGeometry {
  const segments = Math.round(Math.sqrt(vertices)) - 1;
  const geometry = new PlaneGeometry(SIDE, SIDE, segments, segments).deleteAttribute('uv');
  const { position } = geometry.attributes;
  const numbers = new Uint32Array(position.count).map((_, vertex) => vertex);
  MathUtils.seededRandom(1);
  for (let last = numbers.length - 1; shuffled && last > 0; last--) {
    const other = Math.floor(MathUtils.seededRandom() * (last + 1));
    [numbers[last], numbers[other]] = [numbers[other], numbers[last]];
  }
  const hills = new BufferAttribute(new Float32Array(position.count * 3), 3);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, y] = [position.getX(vertex), position.getY(vertex)];
    hills.setXYZ(numbers[vertex], x, y, heightAt(x, y));
  }
  const index = Uint32Array.from(geometry.index?.array ?? [], (vertex) => numbers[vertex]);
  return geometry.setAttribute('position', hills).setIndex(new BufferAttribute(index, 1));
}

export const dab = { center: new Vector3(), color: new Color() };

/** Moves `dab` to where it is in a frame, and gives it another colour. */
export function moveDab(frame: number): void {
  const [x, y] = [3 * Math.sin(frame * 0.37), 3 * Math.cos(frame * 0.23)];
  dab.center.set(x, y, heightAt(x, y));
  dab.color.setHSL(((frame * 0.618) % 1) / 10, 1, 0.5);
}

function heightAt(x: number, y: number): number {
  return 0.1 * Math.sin(x * 2) * Math.cos(y * 3);
}
