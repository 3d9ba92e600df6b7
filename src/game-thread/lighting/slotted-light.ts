import { checkBoolean } from '../../shared/check.js';
import type { SlotKind } from '../../shared/render-settings.js';
import type { ComponentLink } from '../core/component-link.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import { LIGHT_DEFAULTS, Light, type LightOptions } from './light.js';
import { SlotLedger } from './slot-ledger.js';

export interface SlottedLightOptions extends LightOptions {
  position?: VectorLike;
  castShadow?: boolean;
  /** The blur of a shadow's edge, in texels of its map. */
  shadowSoftness?: number;
  /** Scales the offset that keeps a surface from shading itself. Raise it against stripes, lower it against gaps. */
  shadowBias?: number;
}

export const SLOTTED_DEFAULTS = {
  ...LIGHT_DEFAULTS,
  position: [0, 0, 0] as VectorLike,
  castShadow: false,
  shadowSoftness: 1.5,
  shadowBias: 1,
};

const SOFTNESS_RULE = { min: 0, max: 8 };

/** A light that holds one of the slots that `mount` fixed while it is in a world, and a shadow slot if it casts. */
export abstract class SlottedLight extends Light {
  /** @internal */
  abstract override readonly kind: SlotKind;
  #ledger: SlotLedger | undefined;

  get castShadow(): boolean {
    return this.read('castShadow') === 1;
  }

  set castShadow(casts: boolean) {
    if (checkBoolean('castShadow', casts) === this.castShadow) return;
    if (casts) this.#ledger?.check('shadows', this.kind);
    this.#ledger?.count('shadows', this.kind, casts ? 1 : -1);
    this.write('castShadow', Number(casts));
  }

  get shadowSoftness(): number {
    return this.read('shadowSoftness');
  }

  set shadowSoftness(texels: number) {
    this.write('shadowSoftness', texels, SOFTNESS_RULE);
  }

  get shadowBias(): number {
    return this.read('shadowBias');
  }

  set shadowBias(factor: number) {
    this.write('shadowBias', factor);
  }

  override onAdd(link: ComponentLink): void {
    super.onAdd(link);
    const ledger = link.use(SlotLedger, () => new SlotLedger());
    ledger.check('lights', this.kind);
    if (this.castShadow) ledger.check('shadows', this.kind);
    this.#ledger = ledger;
    this.#count(1);
  }

  override onRemove(): void {
    this.#count(-1);
    this.#ledger = undefined;
  }

  /** @internal Takes a constructor's options, of which all but these two are properties. */
  protected configure({ position, target, ...properties }: { position: VectorLike; target?: VectorLike }): void {
    this.position.fromArray(toTuple('position', position));
    if (target !== undefined) this.lookAt(toTuple('target', target));
    Object.assign(this, properties);
  }

  #count(change: number): void {
    this.#ledger?.count('lights', this.kind, change);
    if (this.castShadow) this.#ledger?.count('shadows', this.kind, change);
  }
}
