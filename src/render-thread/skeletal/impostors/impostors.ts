import { type Camera, Mesh } from 'three';
import { SPHERE } from '../../../shared/meshes/sphere.js';
import type { CrowdDescription } from '../../../shared/skeletal/crowd.js';
import { countTriangles, countTrianglesWithin } from '../../assets/levels/model-levels.js';
import { QuadGeometry } from '../../backend/quad-geometry.js';
import { RecordTexture } from '../../backend/record-texture.js';
import type { CopyRenderer } from '../../copies/copy-renderer.js';
import type { ProxyContext } from '../../core/proxy.js';
import { bindMaterial, type MaterialBinding } from '../../materials/index.js';
import type { MaterialProxy } from '../../materials/material-proxy.js';
import type { MaterialState } from '../../materials/material-state.js';
import type { CrowdMembers } from '../crowd-members.js';
import type { RigPoser } from '../rig-poser.js';
import { createAtlas, type ImpostorAtlas } from './impostor-atlas.js';
import { IMPOSTOR_FACTORY } from './impostor-factory.js';
import { ImpostorList } from './impostor-list.js';
import { surfacesOf } from './impostor-surfaces.js';
import { PICTURE } from './picture.js';
import { PictureBaker } from './picture-baker.js';
import { PictureCache } from './picture-cache.js';

/** The most triangles that one crowd queues for baking, and the most pictures. */
const MOST_QUEUED = { triangles: 2 ** 17, pictures: 64 };
/** A material that has changed must then stay for this many frames, or its pictures would be baked in vain. */
const QUIET_FRAMES = 30;
/** A mesh has truer edges than a picture, so it is kept if its level for a figure of this many pixels is this light. */
const LIGHT_LEVEL = { pixels: 32, triangles: 700 };

/** Draws a crowd's far members as pictures, for the main camera. Every other camera, and every shadow, gets meshes. */
export class Impostors {
  private readonly atlas: ImpostorAtlas;
  private readonly cache: PictureCache;
  private readonly list: ImpostorList;
  private readonly baker: PictureBaker;
  private readonly records: RecordTexture;
  private readonly mesh: Mesh<QuadGeometry>;
  private readonly uniforms;
  private readonly triangles: number;
  /** The alpha that covers samples is also written, which would show the page through a canvas that keeps it. */
  private readonly softensEdges: boolean;
  private binding: MaterialBinding | undefined;
  /** For each group, the material that the pictures show, and its values. */
  private shown: { state: MaterialState | undefined; isReady: boolean; values: Float32Array }[] = [];
  private lastFrame = 0;
  private isHeavy: boolean | undefined;
  private suits = false;
  private quietFrames = 0;
  private baking: 'linking' | 'ready' | 'disposed' | undefined;

  constructor(
    private readonly context: ProxyContext,
    private readonly owner: CopyRenderer,
    private readonly members: CrowdMembers,
    private readonly poser: RigPoser,
    description: CrowdDescription,
  ) {
    this.atlas = context.shared(createAtlas);
    const canvas = context.renderer.getContextAttributes();
    this.softensEdges = canvas?.antialias === true && !canvas.alpha;
    this.triangles = countTriangles(poser.model.data);
    const mostQueued = Math.min(Math.ceil(MOST_QUEUED.triangles / this.triangles), MOST_QUEUED.pictures);
    this.cache = new PictureCache(this.atlas, mostQueued);
    this.list = new ImpostorList(context.heap, members, this.cache, description, owner);
    this.baker = new PictureBaker(context.renderer, poser);
    this.records = new RecordTexture(context.renderer, 'vec4');
    this.uniforms = {
      ...owner.uniforms,
      pictures: { value: this.records.texture },
      tlAlphaCovers: { value: false },
      impostorColors: { value: null as unknown },
      impostorShapes: { value: null as unknown },
    };
    this.mesh = Object.assign(new Mesh(new QuadGeometry(context)), { frustumCulled: false, raycast() {} });
    this.mesh.visible = this.mesh.matrixAutoUpdate = false;
    // The anchor may have moved already, and three would not pass that on.
    this.mesh.updateMatrix();
    owner.anchor.add(this.mesh);
    this.followMaterials();
  }

  /** Call it before the owner's `prepare`. */
  prepare(): void {
    const { context, owner, cache, list, members } = this;
    this.followMaterials();
    const isOn = this.suits && this.quietFrames === 0 && this.baking === 'ready' && this.binding?.ready === true;
    const wanted = isOn && this.isExact && this.hasHeavyLevels() ? list : undefined;
    const hasBaked = this.bake();
    const isBehind = list.count > 0 && list.tickBlend !== owner.uniforms.tickBlend.value;
    if (wanted !== members.selector.standIns || hasBaked || cache.hasLost || isBehind) {
      owner.main.all.invalidate(owner.main);
      context.requestFrame();
    }
    if (!wanted) {
      list.count = 0;
      cache.clear();
    }
    members.selector.standIns = wanted;
    cache.hasLost = false;
  }

  /** Call it after the owner's. */
  finish(): void {
    const { list, mesh, cache } = this;
    // A host may yet move the camera, which makes the list afresh.
    mesh.visible = list.count > 0 || (this.context.guest && this.members.selector.standIns !== undefined);
    if (list.isNew) this.atlas.noteChoice();
    else if (list.count > 0 && this.atlas.frame !== this.lastFrame) cache.keepAll();
    this.lastFrame = this.atlas.frame;
    this.upload();
    if (cache.queue.pictures.length > 0) this.context.requestFrame();
  }

  dispose(): void {
    const isLinking = this.baking === 'linking';
    this.baking = 'disposed';
    this.cache.clear();
    this.binding?.dispose();
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
    this.records.dispose();
    // three goes on asking a material for its program until that has linked.
    if (!isLinking) this.baker.dispose();
  }

  /** Whether a picture would be lit and ordered as the mesh is. A host's shadows are looked up on the quad itself. */
  private get isExact(): boolean {
    const { guest, renderer } = this.context;
    const { logarithmicDepthBuffer, reversedDepthBuffer } = renderer.capabilities;
    if (logarithmicDepthBuffer || reversedDepthBuffer || this.members.clips.isEverMirrored) return false;
    return !(guest && renderer.shadowMap.enabled && this.owner.style.receiveShadow);
  }

  private hasHeavyLevels(): boolean {
    const { levels } = this.poser.model;
    if (levels && this.isHeavy === undefined) {
      const error = (2 * this.owner.style.sphere[SPHERE.radius]) / LIGHT_LEVEL.pixels;
      this.isHeavy = countTrianglesWithin(this.poser.model.data, levels, error) > LIGHT_LEVEL.triangles;
    }
    return this.isHeavy ?? false;
  }

  private bake(): boolean {
    const { atlas, cache } = this;
    const { length } = cache.queue.pictures;
    if (length === 0 || atlas.budget <= 0 || !atlas.target) return false;
    atlas.budget -= length * this.triangles;
    this.baker.bake(atlas.target, cache.queue, length);
    cache.finishQueue();
    return true;
  }

  private upload(): void {
    const { list, uniforms } = this;
    if (list.isNew && list.count > 0) this.records.upload(list, 0, list.count * PICTURE.stride * 4);
    list.isNew = false;
    uniforms.impostorColors.value = this.atlas.target?.textures[0] ?? null;
    uniforms.impostorShapes.value = this.atlas.target?.textures[1] ?? null;
  }

  private beforeDraw(camera: Camera): void {
    const isMain = camera === this.context.camera;
    // A host may have moved the camera since.
    if (isMain) this.owner.viewFrom(camera, 'color');
    this.upload();
    this.uniforms.tlAlphaCovers.value = this.softensEdges && this.context.renderer.getRenderTarget() === null;
    this.mesh.geometry.setQuadCount(isMain ? this.list.count : 0);
  }

  private followMaterials(): void {
    const { context, poser, mesh, shown } = this;
    const { materials, receiveShadow } = this.owner.style;
    const { groups } = poser;
    let hasChanged = false;
    for (let at = 0; at < groups.length; at++) {
      const state = context.find<MaterialProxy>(materials[groups[at].material])?.state;
      const old = shown[at];
      if (old && old.state === state && (old.isReady || !state?.ready) && isSame(old.values, state?.values)) continue;
      if (old?.isReady) this.quietFrames = QUIET_FRAMES;
      shown[at] = { state, isReady: state?.ready ?? false, values: state?.values.slice() ?? new Float32Array(0) };
      hasChanged = true;
    }
    mesh.receiveShadow = receiveShadow;
    if (!hasChanged) {
      this.quietFrames = Math.max(this.quietFrames - 1, 0);
      return;
    }
    this.cache.clear();
    const surfaces = surfacesOf(shown.map(({ state }) => state));
    this.suits = surfaces !== undefined;
    if (!surfaces) return;
    this.baker.setSurfaces(surfaces);
    if (this.isExact) this.start(materials[groups[0].material]);
  }

  /** Nothing is linked for a crowd that can have no impostors. */
  private start(material: number): void {
    const { context, mesh, uniforms } = this;
    this.binding?.setMaterial(material);
    if (this.binding) return;
    this.binding = bindMaterial(context, mesh, { material, factory: IMPOSTOR_FACTORY, uniforms });
    this.binding.onBeforeDraw = (camera) => this.beforeDraw(camera);
    this.baking = 'linking';
    const isWanted = () => this.baking !== 'disposed';
    const warming = this.baker.warm(isWanted).then(() => {
      if (isWanted()) this.baking = 'ready';
      else this.baker.dispose();
    });
    context.hold(warming);
  }
}

function isSame(first: Float32Array, second: Float32Array | undefined): boolean {
  for (let at = 0; at < first.length; at++) if (!Object.is(first[at], second?.[at])) return false;
  return true;
}
