import type { IUniform, Material, MeshDepthMaterial } from 'three';
import { forgetOldest } from '../../shared/materials/forget-oldest.js';
import { type Pass, wordsOf } from '../../shared/materials/shader-map.js';
import type { GeometryTraits, SceneState, ShaderState, VariantOrigin } from '../../shared/materials/variant.js';
import type { Excess } from '../backend/shaders/gpu-limits.js';
import type { ThreeProgram } from '../backend/shaders/link-status.js';
import { partsOf, type ShaderInputs } from '../backend/shaders/shader-inputs.js';
import { SharedMaterial, type Specialization } from '../backend/shaders/shared-material.js';
import { type MapCode, MaterialState } from './material-state.js';
import type { ShaderCache } from './shader-cache.js';
import { applyBasics, applyMask, createThreeMaterial } from './three-material.js';
import type { FactoryCode } from './vertex-factory.js';

/** How many of the names that a user invents are remembered, for reports and errors. */
export const MAX_NAMES = 1024;

/** One program: a shader, in one state of the scene. */
export interface Variant {
  shader: Shader;
  scene: Partial<SceneState>;
  state: ShaderState;
  origin: VariantOrigin;
  program: ThreeProgram | undefined;
  /** Where and why it did not compile. The same shader may well compile for fewer lights. */
  failure?: string;
  /** Set if it failed by a limit of the GPU's. */
  excess?: Excess;
  /** Whether an object has asked for it. It may never be drawn, as the shadow of a light that stays off is not. */
  needed: boolean;
  used: boolean;
  /** Whether it was asked for during play. */
  late: boolean;
  requestedAt: number;
  waitMs: number;
  compileMs: number;
  /** Set for a second program of the variant `general`. It is in no list and no report, where that one stands for it. */
  specialization?: Specialization;
  general?: Variant;
}

export type ObjectUniforms = Readonly<Record<string, IUniform>>;

type Slot = IUniform & { needsUpdate?: boolean };

/**
 * A map, joined to a factory and a kind of geometry, for one pass. It owns the one three.js material that draws all
 * its objects, and that keeps its programs alive in three's cache. Values are written to it just before each draw.
 */
export class Shader {
  readonly shared: SharedMaterial;
  readonly material: Material;
  readonly inputs: ShaderInputs;
  /** Whether its picture may change with nothing but the time. */
  readonly readsTime: boolean;
  readonly variants = new Map<string, Variant>();
  readonly variantsByProgram = new Map<ThreeProgram, Variant>();
  /** The names of the materials that it has served. */
  readonly names = new Set<string>();
  /** The bindings that draw it or wait for it. */
  readonly users = new Set<{ refresh(): void }>();
  /** The program of its last real draw. */
  drawnProgram: ThreeProgram | undefined;
  /** Gives the specialization for the next draw, if one is ready. */
  pickSpecialization: (() => Specialization | undefined) | undefined;
  /** Those of its map's own texture parameters. */
  readonly textureUniforms: IUniform[];
  private readonly uniforms: Record<string, IUniform>;
  private readonly objectSlots: [name: string, slot: Slot][];
  private readonly collectionSlots: Slot[];
  private state: MaterialState | undefined;
  private frame = -1;

  constructor(
    private readonly cache: ShaderCache,
    readonly key: string,
    readonly code: MapCode,
    readonly factory: FactoryCode,
    readonly pass: Pass,
    readonly geometry: GeometryTraits,
  ) {
    const { map, layout } = code;
    const { time, split: tlClock } = cache.clock;
    const tlShadowColor = { value: new Float32Array(4) };
    this.uniforms = { time, tlClock, tlValues: { value: null }, tlWarmUp: { value: false }, tlShadowColor };
    const slot = (name: string): Slot => {
      this.uniforms[name] ??= { value: null };
      return this.uniforms[name];
    };
    this.objectSlots = [...factory.uniforms.keys()].map((name) => [name, slot(name)]);
    this.collectionSlots = map.collections.map(([name]) => slot(`tlShared_${name}`));
    this.textureUniforms = layout.textures.slice(map.slots.length).map((name) => slot(`tlTexture_${name}`));
    this.inputs = { map, factory: factory.source, pass, flags: geometry.flags };
    this.readsTime = partsOf(this.inputs).some(([, glsl]) => wordsOf(glsl).has('time'));
    const template = createThreeMaterial(map, pass, cache.shadowSide);
    template.alphaToCoverage = factory.uniforms.has('tlAlphaCovers');
    this.shared = new SharedMaterial(cache.renderer, template, key, this.inputs, this.uniforms, (threeUniforms) => {
      cache.linking();
      cache.support?.sendShadowsWithLights(threeUniforms);
      return cache.support?.sourceOf(this.inputs);
    });
    this.material = this.shared.material;
  }

  /** Notes a material that it serves. */
  addName(name: string): void {
    forgetOldest(this.names.add(name), MAX_NAMES);
  }

  /** Readies the material for one draw. Draws that share a state and have no uniforms of their own cost nothing. */
  apply(state: MaterialState, uniforms: ObjectUniforms): void {
    const { cache, objectSlots } = this;
    // The shadow pass overwrites its material's textures before every draw.
    const isStale = state !== this.state || this.frame !== cache.frameCount || this.pass !== 'color';
    if (isStale) this.applyState(state);
    this.shared.specialize(this.pickSpecialization?.());
    for (let index = 0; index < objectSlots.length; index++) {
      const given = uniforms[objectSlots[index][0]];
      const slot = objectSlots[index][1];
      slot.needsUpdate = given !== undefined;
      slot.value = given?.value;
    }
    if (isStale || objectSlots.length > 0) this.shared.resendUniforms();
  }

  /** Readies it for a warm-up, with nothing of any real object's. */
  blank(): void {
    const samplers = [...this.factory.uniforms].filter(([, type]) => type.includes('sampler'));
    const uniforms = samplers.map(([name, type]) => [name, { value: this.cache.blanks.forSampler(type) }]);
    this.apply(MaterialState.plain(this.code), Object.fromEntries(uniforms));
    this.uniforms.tlWarmUp.value = true;
  }

  private applyState(state: MaterialState): void {
    const { material, uniforms, cache, collectionSlots } = this;
    this.state = state;
    uniforms.tlWarmUp.value = false;
    this.frame = this.cache.frameCount;
    uniforms.tlValues.value = state.values;
    for (let index = 0; index < collectionSlots.length; index++)
      collectionSlots[index].value = state.collections[index];
    if (this.pass !== 'color') (material as MeshDepthMaterial).map = (material as MeshDepthMaterial).alphaMap = null;
    const normalSign = cache.support?.applyTextures(this, state, cache.blanks) ?? 1;
    const { blend, shading } = this.code.map;
    if (this.pass === 'color') applyBasics(material, state);
    else if (blend === 'masked') applyMask(material, state, uniforms.tlShadowColor.value);
    if (this.pass === 'color' && shading !== 'unlit') cache.support?.applyLitValues(material, state, normalSign);
  }
}
