import { Color, type WebGLRenderTarget } from 'three';
import type { EnvironmentState } from '../../shared/lighting/environment-state.js';
import { Sky } from '../backend/sky.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import type { TextureProxy } from '../materials/texture-proxy.js';
import type { CanvasLightRig } from './canvas-light-rig.js';
import { Prefilter } from './prefilter.js';

/** Draws `world.environment`. A background or a lighting stays until the one that replaces it is ready. */
export class EnvironmentProxy implements RenderProxy {
  private readonly sky = new Sky(1);
  private readonly color = new Color();
  private readonly prefilter: Prefilter;
  private state: EnvironmentState | undefined;
  private shownBackground: TextureProxy | undefined;
  private lighting: WebGLRenderTarget | undefined;

  constructor(
    private readonly context: ProxyContext,
    private readonly rig: CanvasLightRig,
  ) {
    this.prefilter = new Prefilter(context.renderer);
    rig.scene.add(this.sky);
  }

  message(state: EnvironmentState): void {
    const before = this.state;
    this.state = state;
    if (state.background !== before?.background) this.context.hold(this.changeBackground(state.background));
    if (state.lighting !== before?.lighting) this.context.hold(this.changeLighting(state.lighting));
  }

  /** Here and not in `message`, so that it comes after the disposal of an environment that this one replaces. */
  update(): boolean {
    const { state, rig } = this;
    const { renderer } = this.context;
    if (!state) return false;
    renderer.setClearColor(this.color.fromArray(state.color), state.color[3]);
    rig.scene.environmentRotation.y = state.rotation;
    renderer.toneMappingExposure = state.exposure;
    rig.setFog(state.fog);
    rig.setEnvironment(this.lighting?.texture, state.intensity);
    this.sky.aim(state.backgroundFit === 'panorama', state.rotation);
    return false;
  }

  dispose(): void {
    const { renderer } = this.context;
    this.state = undefined;
    this.showBackground(undefined);
    this.showLighting(undefined);
    this.sky.dispose();
    this.prefilter.dispose();
    this.rig.setFog(undefined);
    renderer.setClearColor(0, 0);
    renderer.toneMappingExposure = 1;
  }

  private async changeBackground(id: number | undefined): Promise<void> {
    const source = id === undefined ? undefined : this.context.find<TextureProxy>(id);
    if (source && !source.ready) await source.loaded;
    if (this.state?.background !== id) return;
    this.showBackground(source);
    this.unloadLightingImage();
  }

  private showBackground(source: TextureProxy | undefined): void {
    this.context.use(source);
    this.context.release(this.shownBackground);
    this.shownBackground = source;
    this.sky.show(source?.texture ?? null);
  }

  private async changeLighting(lighting: EnvironmentState['lighting']): Promise<void> {
    if (lighting === 'studio') {
      const { RoomEnvironment } = await import('three/addons/environments/RoomEnvironment.js');
      if (this.state?.lighting === lighting) this.showLighting(this.prefilter.fromRoom(new RoomEnvironment()));
      return;
    }
    const source = lighting === undefined ? undefined : this.context.find<TextureProxy>(lighting);
    if (source) await source.loaded;
    if (this.state?.lighting !== lighting) return;
    this.showLighting(source?.texture ? this.prefilter.fromPanorama(source.texture) : undefined);
    this.unloadLightingImage();
  }

  /** Only its filtered copy is read. three uploads it again for anything else that draws it. */
  private unloadLightingImage(): void {
    const { lighting, background } = this.state ?? {};
    const source = typeof lighting === 'number' && lighting !== background && this.context.find<TextureProxy>(lighting);
    if (source && !source.external) source.texture?.dispose();
  }

  private showLighting(lighting: WebGLRenderTarget | undefined): void {
    this.lighting?.dispose();
    this.lighting = lighting;
    this.rig.setEnvironment(lighting?.texture, this.state?.intensity ?? 0);
  }
}
