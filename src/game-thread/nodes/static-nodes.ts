import { fromReport, toReport } from '../../shared/errors.js';
import { NodePose } from '../animation/node-pose.js';
import type { Appearance } from '../appearance/appearance.js';
import type { HasAppearance } from '../appearance/with-appearance.js';
import { useModel } from '../assets/model-resource.js';
import type { ComponentLink } from '../core/component-link.js';
import { MeshNodes, type NodeHost } from './mesh-nodes.js';
import type { NodeOwner } from './node-tree.js';
import type { PartOverrides } from './part-overrides.js';
import type { PosedDrawing, PosedMesh } from './posed-drawing.js';

/** A static mesh's place in its batch. */
export interface BatchPlace {
  /** Whether the renderer shows it there. */
  isOnShow(): boolean;
  leave(): void;
  /** Its bounds are no longer what they were. */
  onPoseChange(): void;
}

let code: typeof import('./take-over.js') | undefined;

/** The nodes of a static mesh. With the first change, it takes the mesh out of its batch and draws it in its pose. */
export class StaticNodes implements NodeHost {
  readonly factory = 'mesh';
  readonly state: MeshNodes;
  drawing: PosedDrawing | undefined;
  /** The link of the world in which the mesh is drawn in its pose, or soon will be. */
  private link: ComponentLink | undefined;

  constructor(
    private readonly mesh: NodeOwner & HasAppearance & PosedMesh,
    private readonly place: BatchPlace,
  ) {
    this.state = new MeshNodes(mesh, new NodePose(mesh.model), this);
  }

  onPoseChange(jumped: boolean): void {
    this.place.onPoseChange();
    this.drawing?.markPoseChanged(jumped);
    this.start(this.mesh.link);
  }

  onPartsChange(parts: PartOverrides): void {
    if (this.drawing) this.drawing.restyle(this.mesh.appearance, parts);
    else this.start(this.mesh.link, parts);
    this.place.onPoseChange();
  }

  onMove(): void {
    this.drawing?.refresh();
    this.state.onMeshMove();
  }

  restyle(appearance: Appearance): void {
    this.drawing?.restyle(appearance, this.state.parts);
  }

  onAdd(link: ComponentLink): void {
    this.state.setInWorld(true);
    if (this.state.isChanged) this.start(link);
  }

  onRemove(): void {
    this.drawing = this.link = undefined;
    this.state.setInWorld(false);
  }

  private start(link: ComponentLink | undefined, parts = this.state.parts): void {
    if (!link || this.link === link) return;
    const { mesh, state, place } = this;
    const takeOver = (loaded: NonNullable<typeof code>, present: PartOverrides) => {
      this.drawing = new loaded.PosedDrawing(link, mesh, state, present);
      if (place.isOnShow()) loaded.takeOver(link, this.drawing, place.leave);
    };
    if (code) takeOver(code, parts);
    // Its batch may be all that holds the model.
    else useModel(link, mesh.model.whole);
    this.link = link;
    // One that was never drawn must not appear without its changes.
    if (!place.isOnShow()) place.leave();
    if (code) return;
    const onLoad = (loaded: NonNullable<typeof code>) => {
      code = loaded;
      if (this.link === link) takeOver(loaded, state.parts);
    };
    const report = (thrown: unknown) => {
      // The next change tries again.
      if (this.link === link) this.link = undefined;
      link.report(fromReport(toReport(thrown, 'ASSET_FETCH_FAILED', 'the code that draws changed nodes did not load')));
    };
    link.holdFences(import('./take-over.js').then(onLoad).catch(report));
  }
}
