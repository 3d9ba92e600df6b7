import { Color, type HemisphereLight, type Object3D, SpotLight, type WebGLRenderer } from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { LIGHT_RECORD, type LightKind } from '../../shared/lighting/light-record.js';
import { type RenderSettings, SLOT_KINDS, type SlotKind } from '../../shared/render-settings.js';
import type { LightingInUse } from '../backend/shaders/specialization.js';
import { blendFor, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { applyMotion } from '../scene/motion.js';
import { LightSlot } from './light-slot.js';
import type { LightSlots } from './light-slots.js';
import { LightSource } from './light-source.js';

/** Metres within which a point or a spot light casts shadows, unless its `distance` is less. */
const LOCAL_SHADOW = { near: 0.1, far: 500 };
/** Metres that stand in for a texel of bias, under shaders that are not patched to count texels. */
const NOMINAL_TEXEL = 0.01;
/** A spot light's shadow is one flat picture, which cannot span half a turn. */
const MAX_SHADOW_ANGLE = 1.4;

const color = new Color();

/** Shows a world's lights in the slots of its scene. */
export class LightRig {
  readonly inUse: LightingInUse = {
    lights: { directional: 0, point: 0, spot: 0 },
    shadows: { directional: 0, point: 0, spot: 0 },
    hemisphere: false,
    environment: false,
    fog: false,
  };
  protected changed = true;
  protected readonly ambient: HemisphereLight;
  private readonly slots: Record<SlotKind, LightSlot[]>;
  private readonly sources = new Set<LightSource>();

  /** `patched` says whether three's shaders count a shadow's bias in texels. */
  constructor(
    private readonly parent: Object3D,
    lights: LightSlots,
    { capabilities }: WebGLRenderer,
    { shadows }: RenderSettings,
    private readonly patched: boolean,
  ) {
    const slotsOf = (kind: SlotKind) =>
      lights[kind].map((light) => new LightSlot(light, shadows.mapSize, capabilities.maxTextureSize));
    this.slots = { directional: slotsOf('directional'), point: slotsOf('point'), spot: slotsOf('spot') };
    this.ambient = lights.ambient;
    this.ambient.matrixAutoUpdate = false;
  }

  /** The factory of light proxies. */
  readonly createProxy = ({ heap }: ProxyContext, kind: LightKind): RenderProxy => {
    const source = new LightSource(kind);
    const { values } = source;
    let writtenTick = 0;
    // Now, so that the shaders that this publication asks for count it. A host's scene has no ambient light till then.
    if (kind === 'ambient' && !this.ambient.parent) this.parent.add(this.ambient);
    this.sources.add(source);
    return {
      records({ pointer, tick }) {
        for (let index = 0; index < values.length; index++) values[index] = heap.f64[pointer / 8 + index];
        writtenTick = tick;
      },
      update: (frame) => {
        const blend = blendFor(frame, writtenTick);
        applyMotion(source.pose, values, LIGHT_RECORD.motion, blend);
        this.changed = true;
        return blend < 1;
      },
      dispose: () => {
        this.sources.delete(source);
        this.changed = true;
      },
    };
  };

  /** Gives each source a slot. Called before a draw, when a frame's additions and removals are all known. */
  assignSlots(): void {
    if (!this.changed) return;
    this.changed = false;
    this.showSources(this.sources);
  }

  dispose(): void {
    for (const { light } of SLOT_KINDS.flatMap((kind) => this.slots[kind])) light.dispose();
  }

  protected showSources(sources: Iterable<LightSource>): void {
    for (const kind of SLOT_KINDS) {
      const slots = this.slots[kind];
      // The slots with shadows come first.
      const casting = this.fillSlots(0, sources, kind, true);
      const used = this.fillSlots(casting, sources, kind, false);
      for (let index = used; index < slots.length; index++) slots[index].set(0, false);
      this.inUse.lights[kind] = Math.min(used, slots.length);
      // A page may have turned shadows off.
      this.inUse.shadows[kind] = slots[0]?.light.castShadow ? casting : 0;
    }
    this.sumAmbient(sources);
  }

  private sumAmbient(sources: Iterable<LightSource>): void {
    const sky = this.ambient.color.setScalar(0);
    const ground = this.ambient.groundColor.setScalar(0);
    for (const { kind, values, intensity } of sources) {
      if (kind !== 'ambient') continue;
      sky.add(color.fromArray(values, LIGHT_RECORD.color).multiplyScalar(intensity));
      ground.add(color.fromArray(values, LIGHT_RECORD.groundColor).multiplyScalar(intensity));
    }
  }

  /** Returns the next free slot. */
  private fillSlots(first: number, sources: Iterable<LightSource>, kind: SlotKind, casting: boolean): number {
    let next = first;
    for (const source of sources) {
      if (source.kind !== kind || source.castShadow !== casting || !(source.intensity > 0)) continue;
      const slot = this.slots[kind][next++];
      if (slot) this.show(slot, source);
    }
    return next;
  }

  private show(slot: LightSlot, { values, pose, intensity, castShadow }: LightSource): void {
    const { light } = slot;
    light.color.fromArray(values, LIGHT_RECORD.color);
    if (light instanceof SunLight) {
      // Its position is only the direction that it shines from.
      light.position.set(0, 0, 1).applyQuaternion(pose.quaternion);
    } else {
      light.position.copy(pose.position);
      light.quaternion.copy(pose.quaternion);
      light.distance = values[LIGHT_RECORD.distance];
      light.decay = values[LIGHT_RECORD.decay];
    }
    if (light instanceof SpotLight) {
      light.angle = values[LIGHT_RECORD.angle];
      light.penumbra = values[LIGHT_RECORD.penumbra];
      light.shadow.focus = Math.min(MAX_SHADOW_ANGLE / light.angle, 1);
    }
    light.updateMatrix();
    slot.set(intensity, castShadow);
    if (!castShadow) return;
    const { shadow } = light;
    const { camera } = shadow;
    shadow.radius = values[LIGHT_RECORD.shadowSoftness];
    // In texels, which the patched shaders turn into metres. A wider filter reaches further into a sloping surface.
    shadow.normalBias = (shadow.radius + 1) * values[LIGHT_RECORD.shadowBias] * (this.patched ? 1 : NOMINAL_TEXEL);
    const far = light instanceof SunLight ? values[LIGHT_RECORD.shadowDistance] : light.distance || LOCAL_SHADOW.far;
    camera.far = far;
    camera.near = Math.min(LOCAL_SHADOW.near, far / 100);
    camera.updateProjectionMatrix();
  }
}
