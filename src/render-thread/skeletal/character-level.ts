import { Group, type InstancedBufferGeometry, type IUniform, type Mesh, type Sphere } from 'three';
import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { type RigDraw, rigOf } from '../../shared/skeletal/rig.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import type { RecordTexture } from '../backend/record-texture.js';
import { OBJECT_TYPES } from '../copies/part-groups.js';
import type { ProxyContext } from '../core/proxy.js';
import { bindMaterial, type MaterialBinding, type VertexFactory } from '../materials/index.js';
import type { PaintProxy } from '../paint/paint-proxy.js';
import { paintUniforms } from '../paint/paint-uniforms.js';
import { MorphTexture } from './morph-texture.js';

export interface CharacterLevelOptions {
  model: DrawnModel;
  lod: number;
  frames: RecordTexture;
  factory: VertexFactory;
  /** The factory's uniforms beyond those of `POSE_GLSL`. */
  uniforms: Record<string, IUniform>;
  /** What three culls and sorts by. It may change later. */
  bounds: Sphere;
  appearance: BatchDescription;
}

interface Part {
  draw: RigDraw;
  mesh: Mesh<InstancedBufferGeometry>;
  binding: MaterialBinding;
  uniforms: Record<string, IUniform>;
  morphs: MorphTexture | undefined;
}

/** Draws one level of detail of a model, for any number of characters, with one call a part. */
export class CharacterLevel {
  readonly group = new Group();
  /** How many characters the view's camera draws. */
  seenCount = 1;
  /** How many any other camera does, such as a light's. */
  count = 1;
  private readonly parts: Part[];

  constructor(
    private readonly context: ProxyContext,
    private readonly options: CharacterLevelOptions,
  ) {
    this.group.matrixAutoUpdate = false;
    this.parts = rigOf(options.model.data).lods[options.lod].map((draw) => this.createPart(draw, options));
    this.setAppearance(options.appearance);
  }

  setAppearance({ materials, castShadow, receiveShadow }: BatchDescription): void {
    for (const { draw, mesh, binding } of this.parts) {
      binding.setMaterial(materials[draw.part.material]);
      binding.castShadow = castShadow;
      mesh.receiveShadow = receiveShadow;
    }
  }

  /** For a factory that includes `PAINT_GLSL`. */
  setPaint(paint: PaintProxy | undefined): void {
    const { model, lod } = this.options;
    for (const { draw, uniforms } of this.parts)
      Object.assign(uniforms, paintUniforms(paint, model.data, lod, draw.part));
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const { mesh, binding, morphs } of this.parts) {
      binding.dispose();
      mesh.geometry.dispose();
      morphs?.release();
    }
  }

  private createPart(draw: RigDraw, options: CharacterLevelOptions): Part {
    const { context } = this;
    const { model, frames, factory, bounds, appearance } = options;
    const primitive = model.data.primitives[draw.part.primitive];
    const geometry = model.createInstancedGeometry(draw.part.primitive);
    geometry.morphAttributes = {};
    geometry.boundingSphere = bounds;
    const mesh = new (OBJECT_TYPES[primitive.mode] as typeof Mesh)(geometry);
    mesh.matrixAutoUpdate = false;
    mesh.matrix.makeScale(draw.mirrored ? -1 : 1, 1, 1);
    mesh.matrixWorldNeedsUpdate = true;
    const morphs = MorphTexture.acquire(context.renderer, primitive);
    const values = {
      frames: frames.texture,
      morphs: (morphs?.records ?? frames).texture,
      frameTexels: rigOf(model.data).frameFloats / 4,
      partMatrices: draw.matrices / 4,
      partWeights: draw.weights / 4,
      partCopies: draw.copies,
      morphCount: primitive.morphTargets.length,
      morphTexels: morphs?.texelsPerTarget ?? 0,
      partSkinned: draw.part.skin >= 0,
      partMirrored: draw.mirrored,
    };
    const uniforms = { ...options.uniforms };
    for (const [name, value] of Object.entries(values)) uniforms[name] = { value };
    const binding = bindMaterial(context, mesh, {
      material: appearance.materials[draw.part.material],
      factory,
      uniforms,
      castShadow: appearance.castShadow,
    });
    binding.onBeforeDraw = (camera) => {
      geometry.instanceCount = (camera === context.camera ? this.seenCount : this.count) * draw.copies;
    };
    this.group.add(mesh);
    return { draw, mesh, binding, uniforms, morphs };
  }
}
