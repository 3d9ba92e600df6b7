import { type Camera, type Frustum, LOD, Mesh, Sphere, type Texture, type Vector3 } from 'three';
import type { PanelSetDescription } from '../../shared/widgets/panel.js';
import { QuadGeometry } from '../backend/quad-geometry.js';
import { RecordTexture } from '../backend/record-texture.js';
import { withRoom } from '../backend/with-room.js';
import type { ProxyContext } from '../core/proxy.js';
import { bindMaterial, type MaterialBinding } from '../materials/index.js';
import { CURVED_QUADS, HIDING_ALPHA, PANEL_FACTORY, PANEL_PASS, SHOWN_PANEL } from './panel-factory.js';
import type { PanelProxy } from './panel-proxy.js';
import type { Slot } from './slots.js';

/** The materials of each kind of draw. A blended one is followed by its depth, where it is nearly opaque. */
const KINDS = [
  [['solid', PANEL_PASS.color]],
  [
    ['blended', PANEL_PASS.color],
    ['depth', PANEL_PASS.depth],
  ],
  [['screen', PANEL_PASS.screen]],
] as const;
const [SOLID, BLENDED, SCREEN] = KINDS.keys();
const CUTOFFS = { opaque: 0, masked: 0.5, transparent: 1 / 512 };
/** Past that of labels. */
const SCREEN_ORDER = 2 ** 53;
const SPARE_RUNS = 32;

/** Panels that follow each other in the drawing order, and share a target, a kind of draw and whether they bend. */
class Run {
  readonly uniforms = {
    firstPanel: { value: 0 },
    panelsCurve: { value: false },
    panelPictures: { value: null as Texture | null },
  };
  readonly parts: { mesh: Mesh; binding: MaterialBinding }[] = [];
  /** What three sorts it by. */
  readonly place = new Sphere();
  count = 0;

  dispose(): void {
    for (const { mesh, binding } of this.parts) {
      binding.dispose();
      mesh.removeFromParent();
    }
  }
}

/** Draws all panels, in as few calls as their order allows. One with a material of its own is a draw of its own. */
export class PanelDraws {
  /** It lies at the eye, so that the records' floats are precise near it. three tells a LOD of each camera. */
  private readonly anchor = new LOD();
  private readonly geometry: QuadGeometry;
  private readonly records: RecordTexture;
  private readonly runs: Run[][] = KINDS.map(() => []);
  private readonly sorted: PanelProxy[] = [];
  private readonly sphere = new Sphere();
  private values = new Float32Array(0);

  /** `beforeRender` is called as a render comes to the panels, in time to arrange them anew. */
  constructor(
    private readonly context: ProxyContext,
    private readonly materials: PanelSetDescription,
    beforeRender: (camera: Camera) => void,
  ) {
    this.geometry = new QuadGeometry(context);
    this.records = new RecordTexture(context.renderer, 'vec4');
    this.anchor.matrixAutoUpdate = false;
    this.anchor.update = beforeRender;
    context.root.add(this.anchor);
  }

  /** Asks for the shaders that a panel needs. Called as its state arrives, so that the fence behind it waits for them. */
  expect(panel: PanelProxy): void {
    const kind = kindOf(panel);
    this.runs[kind][0] ??= this.createRun(kind);
  }

  arrange(panels: Iterable<PanelProxy>, eye: Vector3): void {
    const { sorted, anchor } = this;
    let count = 0;
    for (const panel of panels) {
      const slot = panel.drawn ? panel.picture.slot : undefined;
      panel.shading?.place(panel.state, panel.shape, panel.matrix, slot);
      if (slot && (!panel.shading || panel.shading.isPlain)) sorted[count++] = panel;
    }
    sorted.length = count;
    sorted.sort(byDrawingOrder);
    anchor.position.copy(eye);
    anchor.updateMatrix();
    this.values = withRoom(this.values, count * SHOWN_PANEL.stride);
    const used = KINDS.map(() => 0);
    let run: Run | undefined;
    for (let index = 0; index < count; index++) {
      const panel = sorted[index];
      this.write(panel, index * SHOWN_PANEL.stride);
      if (!run || !areAlike(panel, sorted[index - 1])) run = this.startRun(panel, index, used[kindOf(panel)]++);
      run.count++;
    }
    this.runs.forEach((runs, kind) => {
      while (runs.length > 2 * used[kind] + SPARE_RUNS) runs.pop()?.dispose();
      for (let index = 0; index < runs.length; index++)
        for (const { mesh } of runs[index].parts) mesh.visible = index < used[kind];
    });
    this.records.upload({ f32: this.values }, 0, count * SHOWN_PANEL.stride * 4);
    anchor.updateMatrixWorld();
  }

  dispose(): void {
    for (const run of this.runs.flat()) run.dispose();
    this.anchor.removeFromParent();
    this.geometry.dispose();
    this.records.dispose();
  }

  private write({ state, shape, matrix, picture }: PanelProxy, at: number): void {
    const { values } = this;
    const { elements } = matrix;
    const slot = picture.slot as Slot;
    for (let row = 0; row < 3; row++) {
      const origin = state.onScreen ? 0 : this.anchor.position.getComponent(row);
      for (let column = 0; column < 3; column++) values[at + row * 4 + column] = elements[column * 4 + row];
      values[at + row * 4 + 3] = elements[12 + row] - origin;
    }
    values[at + SHOWN_PANEL.size] = shape.width;
    values[at + SHOWN_PANEL.size + 1] = shape.height;
    values[at + SHOWN_PANEL.arc] = shape.arc;
    values[at + SHOWN_PANEL.twoSided] = Number(state.twoSided || state.onScreen);
    values[at + SHOWN_PANEL.texels] = slot.x;
    values[at + SHOWN_PANEL.texels + 1] = slot.y;
    values[at + SHOWN_PANEL.texels + 2] = slot.width;
    values[at + SHOWN_PANEL.texels + 3] = slot.height;
    for (let channel = 0; channel < 4; channel++) values[at + SHOWN_PANEL.tint + channel] = state.tint[channel];
    values[at + SHOWN_PANEL.winding] = Math.sign(matrix.determinant());
    values[at + SHOWN_PANEL.usesAlpha] = Number(state.opacityFromTexture && state.blend !== 'opaque');
    values[at + SHOWN_PANEL.cutoff] = CUTOFFS[state.blend];
    values[at + SHOWN_PANEL.solid] = Number(state.blend !== 'transparent');
  }

  /** A run is sorted among other translucent things by its first panel, which is the farthest. */
  private startRun(panel: PanelProxy, first: number, index: number): Run {
    const kind = kindOf(panel);
    this.runs[kind][index] ??= this.createRun(kind);
    const run = this.runs[kind][index];
    run.count = 0;
    run.uniforms.firstPanel.value = first;
    run.uniforms.panelsCurve.value = panel.shape.arc !== 0;
    run.uniforms.panelPictures.value = (panel.picture.slot as Slot).target.texture;
    if (kind !== SCREEN) run.place.center.subVectors(panel.bounds.center, this.anchor.position);
    return run;
  }

  /** Where depths are equal, three draws objects in the order in which they were made. */
  private createRun(kind: number): Run {
    const { context, geometry } = this;
    const run = new Run();
    for (const [material, pass] of KINDS[kind]) {
      const mesh = Object.assign(new Mesh(geometry), {
        boundingSphere: run.place,
        intersectsFrustum: (frustum: Frustum) =>
          kind === SCREEN || (!(material === 'blended' && this.hidesAll(run)) && this.isInView(run, frustum)),
        raycast() {},
        matrixAutoUpdate: false,
        renderOrder: kind === SCREEN ? SCREEN_ORDER : 0,
      });
      this.anchor.add(mesh);
      const panelPass = { value: pass };
      const uniforms = { ...run.uniforms, panelRecords: { value: this.records.texture }, panelPass };
      const binding = bindMaterial(context, mesh, {
        material: this.materials[material],
        factory: PANEL_FACTORY,
        uniforms,
      });
      binding.onBeforeDraw = (camera) => {
        panelPass.value = material === 'depth' && this.hidesAll(run) ? PANEL_PASS.color : pass;
        // A host's mirror must not show what lies on the screen.
        const count = kind === SCREEN && camera !== context.camera ? 0 : run.count;
        geometry.setQuadCount(count * (run.uniforms.panelsCurve.value ? CURVED_QUADS : 1));
      };
      run.parts.push({ mesh, binding });
    }
    return run;
  }

  /**
   * Whether a blended run hides what is behind it everywhere, so that one draw can give both its colour and its depth.
   * Of several panels, two that overlap in one plane would then fight.
   */
  private hidesAll({ uniforms, count }: Run): boolean {
    if (count !== 1) return false;
    const { state, picture } = this.sorted[uniforms.firstPanel.value];
    return state.tint[3] * (state.opacityFromTexture ? picture.leastAlpha : 1) >= HIDING_ALPHA;
  }

  private isInView({ uniforms, count }: Run, frustum: Frustum): boolean {
    for (let index = 0; index < count; index++) {
      const { bounds } = this.sorted[uniforms.firstPanel.value + index];
      if (frustum.intersectsSphere(this.sphere.copy(bounds).applyMatrix4(this.context.root.matrixWorld))) return true;
    }
    return false;
  }
}

function kindOf({ state }: PanelProxy): number {
  if (state.onScreen) return SCREEN;
  return state.blend === 'transparent' ? BLENDED : SOLID;
}

function byDrawingOrder(first: PanelProxy, second: PanelProxy): number {
  // A whole number, since a fraction would be boxed.
  return (
    kindOf(first) - kindOf(second) || Number(first.sortKey < second.sortKey) - Number(first.sortKey > second.sortKey)
  );
}

function areAlike(first: PanelProxy, second: PanelProxy): boolean {
  const bendAlike = (first.shape.arc === 0) === (second.shape.arc === 0);
  return bendAlike && kindOf(first) === kindOf(second) && first.picture.slot?.target === second.picture.slot?.target;
}
