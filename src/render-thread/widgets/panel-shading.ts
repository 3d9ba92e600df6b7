import type { Matrix4 } from 'three';
import { fromReport, toReport } from '../../shared/errors.js';
import type { PanelState } from '../../shared/widgets/panel.js';
import type { SurfaceShape } from '../../shared/widgets/surface.js';
import type { ProxyContext } from '../core/proxy.js';
import type { PanelMesh } from './panel-mesh.js';
import type { Slot } from './slots.js';

/** Downloaded with the first panel that has a material. */
let code: typeof import('./panel-mesh.js') | undefined;

/** A panel's own material, from when game code gives it one until it takes that away. */
export class PanelShading {
  /** Whether its first shader, or the code for it, is yet to be seen ready by `poll`. */
  isWaiting = true;
  private mesh: PanelMesh | undefined;
  private hasFailed = false;
  private isDisposed = false;

  /** With `isPlain`, the panel was on show without a material, and stays so until this one can be drawn. */
  constructor(
    context: ProxyContext,
    private material: number,
    public isPlain: boolean,
  ) {
    if (code) {
      this.mesh = new code.PanelMesh(context, material);
      return;
    }
    const onLoad = (loaded: NonNullable<typeof code>) => {
      code = loaded;
      if (!this.isDisposed) this.mesh = new loaded.PanelMesh(context, this.material);
    };
    const report = (thrown: unknown) => {
      this.hasFailed = true;
      context.report(
        fromReport(toReport(thrown, 'ASSET_FETCH_FAILED', "the code for a panel's material did not load")),
      );
    };
    context.hold(import('./panel-mesh.js').then(onLoad).catch(report));
  }

  /** Returns whether the wait has just ended. */
  poll(): boolean {
    if (!this.isWaiting || !(this.hasFailed || this.mesh?.binding.ready)) return false;
    this.isWaiting = false;
    this.isPlain = this.hasFailed;
    return true;
  }

  setMaterial(material: number): void {
    this.material = material;
    this.mesh?.binding.setMaterial(material);
  }

  /** With no `slot`, it is hidden. */
  place(state: PanelState, shape: SurfaceShape, matrix: Matrix4, slot: Slot | undefined): void {
    const { mesh } = this;
    if (!mesh) return;
    mesh.object.visible = slot !== undefined && !this.isPlain;
    if (slot) mesh.show(state, shape, matrix, slot);
  }

  dispose(): void {
    this.isDisposed = true;
    this.mesh?.dispose();
  }
}
