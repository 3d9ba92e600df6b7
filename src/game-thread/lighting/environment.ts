import { checkChoice, checkNumber, invalid, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import {
  BACKGROUND_FITS,
  type BackgroundFit,
  ENVIRONMENT_PROXY,
  type EnvironmentState,
} from '../../shared/lighting/environment-state.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Texture, TextureResource } from '../materials/texture.js';
import { isTexture, useTexture } from '../materials/use.js';
import { type ColorLike, type Rgba, toRgba } from '../values/color.js';

export interface FogOptions {
  /** The background's colour, if left out. */
  color?: ColorLike;
  /** Metres in front of the camera at which it begins. */
  near?: number;
  /** Metres at which it hides everything. */
  far?: number;
}

const FOG_DEFAULTS = { near: 1, far: 100 };
const CLEAR: Rgba = [0, 0, 0, 0];

/**
 * What surrounds a world: its background, the light of its surroundings, fog and exposure.
 *
 * @example
 * const sky = await world.loadTexture('/sky.hdr');
 * world.environment.background = world.environment.lighting = sky;
 */
export class Environment extends Component {
  readonly proxy = ENVIRONMENT_PROXY;
  private readonly state: EnvironmentState = {
    color: CLEAR,
    backgroundFit: 'panorama',
    intensity: 1,
    rotation: 0,
    exposure: 1,
  };
  private readonly textures: { background?: TextureResource; lighting?: TextureResource } = {};
  private backgroundColor: ColorLike = 'transparent';
  private fogOptions: Readonly<FogOptions & typeof FOG_DEFAULTS> | null = null;
  private fogColor: Rgba | undefined;

  get background(): ColorLike | Texture {
    return this.textures.background?.texture ?? this.backgroundColor;
  }

  set background(background: ColorLike | Texture) {
    if (isTexture(background)) {
      this.state.background = this.swapTexture('background', background);
    } else {
      this.state.color = toRgba('environment.background, unless it is a Texture,', background);
      this.backgroundColor = background;
      this.state.background = this.swapTexture('background', undefined);
    }
  }

  /** Whether a background texture is an equirectangular panorama, or a picture stretched over the canvas. */
  get backgroundFit(): BackgroundFit {
    return this.state.backgroundFit;
  }

  set backgroundFit(fit: BackgroundFit) {
    this.state.backgroundFit = checkChoice('environment.backgroundFit', fit, BACKGROUND_FITS);
    this.markChanged();
  }

  /** Image-based lighting, from an equirectangular texture or from a built-in room. */
  get lighting(): Texture | 'studio' | null {
    return this.textures.lighting?.texture ?? (this.state.lighting === 'studio' ? 'studio' : null);
  }

  set lighting(lighting: Texture | 'studio' | null) {
    const texture = isTexture(lighting) ? lighting : undefined;
    if (!texture && lighting !== 'studio' && lighting !== null) {
      throw invalid('environment.lighting', 'a Texture from world.loadTexture(), "studio" or null', lighting);
    }
    this.state.lighting = this.swapTexture('lighting', texture) ?? (lighting === 'studio' ? lighting : undefined);
  }

  /** Scales `lighting`. */
  get intensity(): number {
    return this.state.intensity;
  }

  set intensity(intensity: number) {
    this.state.intensity = checkNumber('environment.intensity', intensity, NOT_NEGATIVE);
    this.markChanged();
  }

  /** Radians round Y, for `lighting` and a panorama alike. */
  get rotation(): number {
    return this.state.rotation;
  }

  set rotation(radians: number) {
    this.state.rotation = checkNumber('environment.rotation', radians);
    this.markChanged();
  }

  /** Scales all light before tone mapping. */
  get exposure(): number {
    return this.state.exposure;
  }

  set exposure(exposure: number) {
    checkNumber('environment.exposure', exposure, NOT_NEGATIVE);
    if (exposure !== 1 && this.link?.renderSettings?.toneMapping === 'none') {
      throw new TwinloopError(
        'INVALID_STATE',
        'exposure is part of tone mapping. Set toneMapping in mount() to "linear".',
      );
    }
    this.state.exposure = exposure;
    this.markChanged();
  }

  /** To change it, assign another. */
  get fog(): Readonly<FogOptions> | null {
    return this.fogOptions;
  }

  set fog(options: FogOptions | null) {
    const fog =
      options === null ? null : Object.freeze(withDefaults('environment.fog', options, FOG_DEFAULTS, ['color']));
    if (fog) checkNumber('fog.far', fog.far, { above: checkNumber('fog.near', fog.near) });
    this.fogColor = fog?.color === undefined ? undefined : toRgba('fog.color', fog.color);
    this.fogOptions = fog;
    this.markChanged();
  }

  /** The link gives the textures back, so their ids must not outlive it. */
  override onRemove(): void {
    this.background = this.backgroundColor;
    this.lighting = null;
  }

  override publish(link: ComponentLink): void {
    const { state, fogOptions: fog } = this;
    state.fog = fog ? { color: this.fogColor ?? state.color, near: fog.near, far: fog.far } : undefined;
    link.send(state);
  }

  /** Returns the id of the new texture's proxy. */
  private swapTexture(role: 'background' | 'lighting', texture: Texture | undefined): number | undefined {
    const { link } = this;
    if (!link) throw new TwinloopError('INVALID_STATE', 'this environment was removed. Read world.environment again.');
    const previous = this.textures[role];
    this.textures[role] = texture && useTexture(link, texture);
    if (previous) link.release(previous);
    this.markChanged();
    return this.textures[role]?.id;
  }
}
