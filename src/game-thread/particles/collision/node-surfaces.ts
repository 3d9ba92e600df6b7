import { Matrix4 } from 'three';
import type { Model } from '../../assets/model.js';
import type { MeshNodes } from '../../nodes/mesh-nodes.js';
import { TRIANGLE_FLOATS, trianglesOf } from './model-triangles.js';
import type { Surface } from './surface-contacts.js';
import { TriangleGrid } from './triangle-grid.js';

/** Some of a model's triangles, with a grid of their own. */
interface Piece {
  surface: Surface;
  /** Their numbers in the model. None for all. */
  triangles: number[] | undefined;
}

const grids = new WeakMap<Model, TriangleGrid>();
const matrix = new Matrix4();

export function gridOf(model: Model): TriangleGrid {
  const grid = grids.get(model) ?? new TriangleGrid(trianglesOf(model, 'collideMesh()'));
  grids.set(model, grid);
  return grid;
}

/** A `Surface`'s `pieces`, for one that is the model of `mesh`. */
export function piecesOf(mesh: { readonly changedNodes?: MeshNodes }, number: number): Surface['pieces'] {
  let surfaces: NodeSurfaces | undefined;
  return () => {
    const nodes = mesh.changedNodes;
    if (nodes) surfaces ??= new NodeSurfaces(nodes, number);
    return surfaces?.current;
  };
}

/**
 * The surface of a mesh whose nodes have changed. The model's grid stays as it is, and skips what is hidden or moved.
 * What is under a moved node is a rigid piece that goes with that node, so no grid is built again as a door swings.
 */
class NodeSurfaces {
  private readonly model: Model;
  /** For each triangle: the node of its part, and the node that carries it, which in a skin is its strongest joint. */
  private readonly partNodes: number[] = [];
  private readonly carriers: number[] = [];
  /** By the node that each goes with, and -1 for the rest. None for a node with no triangles under it. */
  private readonly pieces = new Map<number, Piece | undefined>();
  private surfaces: Surface[] = [];
  private hidden: Uint8Array | undefined;
  private movedCount = -1;

  constructor(
    private readonly nodes: MeshNodes,
    private readonly number: number,
  ) {
    const model = nodes.mesh.model.whole;
    this.model = model;
    for (const { node, primitive, skin } of model.lods[0].parts) {
      const { mode, index, attributes } = model.primitives[primitive];
      const { skinIndex, skinWeight } = attributes;
      for (let corner = 0; mode === 'triangles' && corner < index.length; corner += 3) {
        let carrier = node;
        if (skin >= 0 && skinIndex && skinWeight) {
          const weights = skinWeight.subarray(index[corner] * 4, index[corner] * 4 + 4);
          carrier = model.skins[skin].joints[skinIndex[index[corner] * 4 + weights.indexOf(Math.max(...weights))]];
        }
        this.partNodes.push(node);
        this.carriers.push(carrier);
      }
    }
    this.pieces.set(-1, { surface: { number, triangles: gridOf(model), place: nodes.mesh }, triangles: undefined });
  }

  /** The same list until another node is moved, hidden or shown. */
  get current(): readonly Surface[] {
    const { moved, parts } = this.nodes;
    if (moved.size === this.movedCount && parts.hidden === this.hidden) return this.surfaces;
    this.movedCount = moved.size;
    this.hidden = parts.hidden;
    const owners: number[] = [];
    for (const [node, { parent }] of this.model.nodes.entries())
      owners.push(moved.has(node) ? node : (owners[parent] ?? -1));
    let corners: Float32Array | undefined;
    for (const node of moved) {
      if (this.pieces.has(node)) continue;
      corners ??= trianglesOf(this.model, 'collideMesh()');
      this.pieces.set(node, this.createPiece(node, owners, corners));
    }
    this.surfaces = [...this.pieces].flatMap(([node, piece]) => {
      if (!piece) return [];
      const skipped = new Uint8Array(piece.triangles?.length ?? this.carriers.length).map((_, place) => {
        const triangle = piece.triangles?.[place] ?? place;
        return Number(owners[this.carriers[triangle]] !== node || this.hidden?.[this.partNodes[triangle]] === 1);
      });
      piece.surface.skipped = skipped;
      return skipped.includes(0) ? [piece.surface] : [];
    });
    return this.surfaces;
  }

  private createPiece(node: number, owners: number[], all: Float32Array): Piece | undefined {
    const { nodes, model, number } = this;
    const triangles = [...this.carriers.keys()].filter((triangle) => owners[this.carriers[triangle]] === node);
    if (triangles.length === 0) return undefined;
    const corners = new Float32Array(triangles.length * TRIANGLE_FLOATS);
    for (const [place, triangle] of triangles.entries()) {
      corners.set(all.subarray(triangle * TRIANGLE_FLOATS, (triangle + 1) * TRIANGLE_FLOATS), place * TRIANGLE_FLOATS);
    }
    const fromRest = new Matrix4().fromArray(model.restMatrices, node * 16).invert();
    const place = {
      get teleports() {
        return nodes.mesh.teleports + nodes.jumps;
      },
      getWorldMatrix(target: Matrix4) {
        const { matrices } = nodes.pose;
        return nodes.mesh
          .getWorldMatrix(target)
          .multiply(matrix.fromArray(matrices, node * 16))
          .multiply(fromRest);
      },
    };
    return { surface: { number, triangles: new TriangleGrid(corners), place }, triangles };
  }
}
