import { checkNumber, NOT_NEGATIVE, type NumberRule, withDefaults } from '../../shared/check.js';
import { LIGHT_PROXY, LIGHT_RECORD, type LightKind } from '../../shared/lighting/light-record.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import { SceneComponent } from '../scene/scene-component.js';
import { type ColorLike, toRgba } from '../values/color.js';

export interface LightOptions {
  color?: ColorLike;
  /** In the units of three.js: candela for a point or a spot light. */
  intensity?: number;
}

export const LIGHT_DEFAULTS = { color: '#ffffff' as ColorLike, intensity: 1 };

const RECORD_BYTES = LIGHT_RECORD.stride * 8;

type Field = keyof typeof LIGHT_RECORD;

/** What all lights share. One that is not `shown` is dark. */
export abstract class Light extends SceneComponent {
  readonly proxy = LIGHT_PROXY;
  /** @internal */
  abstract readonly kind: LightKind;
  /** The record, up to its motion. */
  readonly #values = new Float64Array(LIGHT_RECORD.motion);
  #color = LIGHT_DEFAULTS.color;
  #channel!: SnapshotChannel;

  get color(): ColorLike {
    return this.#color;
  }

  set color(color: ColorLike) {
    this.setColor(color);
    this.#color = color;
  }

  get intensity(): number {
    return this.read('intensity');
  }

  set intensity(intensity: number) {
    this.write('intensity', intensity);
  }

  override onAdd(link: ComponentLink): void {
    this.#channel = link.openChannel('a light');
  }

  /** @internal */
  override describe(): LightKind {
    return this.kind;
  }

  override publish({ heap }: ComponentLink): void {
    const record = this.#channel.begin(RECORD_BYTES) / 8;
    heap.f64.set(this.#values, record);
    if (!this.shown) heap.f64[record + LIGHT_RECORD.intensity] = 0;
    this.writeMotion(heap.f64, record + LIGHT_RECORD.motion);
    this.#channel.commit(RECORD_BYTES);
  }

  protected override get facesBackward(): boolean {
    return true;
  }

  /** @internal */
  protected setColor(color: ColorLike): void {
    this.writeColor('color', color);
  }

  /** @internal */
  protected read(field: Field): number {
    return this.#values[LIGHT_RECORD[field]];
  }

  /** @internal */
  protected write(field: Field, value: number, rule: NumberRule = NOT_NEGATIVE): void {
    this.#values[LIGHT_RECORD[field]] = checkNumber(field, value, rule);
    this.markChanged();
  }

  /** @internal */
  protected writeColor(field: Field, color: ColorLike): void {
    const rgba = toRgba(field, color);
    for (let channel = 0; channel < 3; channel++) this.#values[LIGHT_RECORD[field] + channel] = rgba[channel];
    this.markChanged();
  }
}

/** Lights every surface alike. */
export class AmbientLight extends Light {
  /** @internal */
  readonly kind = 'ambient';

  constructor(options: LightOptions = {}) {
    super();
    Object.assign(this, withDefaults('AmbientLight', options, LIGHT_DEFAULTS));
  }

  /** @internal */
  protected override setColor(color: ColorLike): void {
    super.setColor(color);
    this.writeColor('groundColor', color);
  }
}

export interface HemisphereLightOptions extends LightOptions {
  groundColor?: ColorLike;
}

/** Ambient light that fades from `color` on what faces up to `groundColor` on what faces down. */
export class HemisphereLight extends Light {
  /** @internal */
  readonly kind = 'ambient';
  #groundColor: ColorLike = '#606060';

  constructor(options: HemisphereLightOptions = {}) {
    super();
    Object.assign(this, withDefaults('HemisphereLight', options, { ...LIGHT_DEFAULTS, groundColor: this.groundColor }));
  }

  get groundColor(): ColorLike {
    return this.#groundColor;
  }

  set groundColor(color: ColorLike) {
    this.writeColor('groundColor', color);
    this.#groundColor = color;
  }
}
