import { faceNormal } from './simplifier.js';
import { MAX_TWINS, type Surface } from './surface.js';

const MAX_STEPS = 64;

/** For each corner of some triangles, the vertex that gives its shape, and the one that gives its colour. */
export interface Corners {
  shapes: Uint32Array;
  looks: Uint32Array;
}

/**
 * Gives each simplified triangle the colours of one chart. One that took a corner from each side of a seam would show all
 * of the texture that lies between them, and in a palette that is other colours altogether.
 */
export class ChartChooser {
  /** By vertex that is its own look: where its neighbours start in `neighbours`. */
  private readonly starts: Uint32Array;
  private readonly neighbours: Uint32Array;
  private readonly uv: Float32Array | undefined;
  private readonly normal = [0, 0, 0];

  constructor(private readonly surface: Surface) {
    const { index, looks } = surface;
    this.uv = surface.join('uv');
    this.starts = new Uint32Array(looks.length + 1);
    this.neighbours = new Uint32Array(index.length * 2);
    for (const vertex of index) this.starts[looks[vertex]] += 2;
    for (let vertex = 1; vertex <= looks.length; vertex++) this.starts[vertex] += this.starts[vertex - 1];
    for (let corner = 0; corner < index.length; corner++) {
      for (let step = 1; step < 3; step++) {
        const other = index[corner - (corner % 3) + ((corner + step) % 3)];
        this.neighbours[--this.starts[looks[index[corner]]]] = looks[other];
      }
    }
  }

  choose(index: Uint32Array): Corners {
    const { positions, twins, looks } = this.surface;
    const corners = { shapes: index.slice(), looks: index.slice() };
    const tried = { shapes: new Uint32Array(3), looks: new Uint32Array(3) };
    const seeds = new Set<number>();
    for (let first = 0; first < index.length; first += 3) {
      const [a, b, c] = [index[first], index[first + 1], index[first + 2]];
      if (twins[a] === a && twins[b] === b && twins[c] === c && this.isOneChart(a, b, c)) continue;
      const length = faceNormal(positions, a, b, c, this.normal) || 1;
      for (let axis = 0; axis < 3; axis++) this.normal[axis] /= length;
      // The simplifier's own choices come first, and so win a tie.
      seeds.clear();
      seeds.add(looks[a]).add(looks[b]).add(looks[c]);
      for (const vertex of [a, b, c]) {
        for (let twin = twins[vertex]; twin !== vertex && seeds.size < MAX_TWINS; twin = twins[twin]) {
          seeds.add(looks[twin]);
        }
      }
      let least = Infinity;
      for (const seed of seeds) {
        let cost = 0;
        for (let corner = 0; corner < 3; corner++) {
          cost += this.fit(seed, index[first + corner], Math.sqrt(length), tried, corner);
        }
        if (!(cost < least - 1e-6)) continue;
        least = cost;
        corners.shapes.set(tried.shapes, first);
        corners.looks.set(tried.looks, first);
      }
    }
    return corners;
  }

  private isOneChart(a: number, b: number, c: number): boolean {
    const { charts } = this.surface;
    return charts[a] === charts[b] && charts[a] === charts[c];
  }

  /** Finds the best corner at the place of `vertex` for the chart of `seed`, and returns how badly it fits. */
  private fit(seed: number, vertex: number, size: number, out: Corners, corner: number): number {
    const { twins, charts } = this.surface;
    let least = Infinity;
    let shape = vertex;
    for (let twin = vertex, tried = 0; tried < MAX_TWINS && (tried === 0 || twin !== vertex); tried++) {
      // A chart that is wrapped round a limb meets itself. The side of the seed is the nearer in the texture.
      const cost = this.tiltOf(twin) / 4 + (charts[twin] === charts[seed] ? this.uvDistance(seed, twin) : 1e6);
      if (cost < least) [least, shape] = [cost, twin];
      twin = twins[twin];
    }
    const isInChart = charts[shape] === charts[seed];
    const look = isInChart ? shape : this.walk(seed, vertex);
    out.shapes[corner] = shape;
    out.looks[corner] = look;
    return (
      this.tiltOf(look) / 4 + (isInChart ? this.uvDistance(seed, look) / 4 : 0.25 + this.distance(look, vertex) / size)
    );
  }

  /** Goes from `start` toward `goal` for as long as its chart gets any nearer. */
  private walk(start: number, goal: number): number {
    const { starts, neighbours } = this;
    let nearest = start;
    let least = this.distance(start, goal);
    for (let step = 0, from = -1; step < MAX_STEPS && from !== nearest; step++) {
      from = nearest;
      for (let at = starts[from]; at < Math.min(starts[from + 1], starts[from] + 2 * MAX_TWINS); at++) {
        const distance = this.distance(neighbours[at], goal);
        if (distance < least) [least, nearest] = [distance, neighbours[at]];
      }
    }
    return nearest;
  }

  /** From 0 where a vertex's normal is the triangle's, to 2 where it is the opposite. */
  private tiltOf(vertex: number): number {
    const { normals } = this.surface;
    const { normal } = this;
    if (!normals) return 0;
    return (
      1 - normals[vertex * 3] * normal[0] - normals[vertex * 3 + 1] * normal[1] - normals[vertex * 3 + 2] * normal[2]
    );
  }

  private uvDistance(one: number, other: number): number {
    const { uv } = this;
    return uv ? Math.abs(uv[one * 2] - uv[other * 2]) + Math.abs(uv[one * 2 + 1] - uv[other * 2 + 1]) : 0;
  }

  private distance(one: number, other: number): number {
    const { positions: p } = this.surface;
    const [a, b] = [one * 3, other * 3];
    return Math.sqrt((p[a] - p[b]) ** 2 + (p[a + 1] - p[b + 1]) ** 2 + (p[a + 2] - p[b + 2]) ** 2);
  }
}
