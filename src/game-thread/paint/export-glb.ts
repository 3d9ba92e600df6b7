import { withDefaults } from '../../shared/check.js';
import { checkPaintableComponent, type PaintableComponent } from './paintable-component.js';

export interface ExportGlbOptions {
  lod?: number;
}

/** One LOD of a mesh's model as a GLB file, with its materials, skins and clips, and its paint as `COLOR_0`. */
export async function exportGlb(
  mesh: PaintableComponent,
  options: ExportGlbOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { model, materials } = checkPaintableComponent(mesh);
  const { lod } = withDefaults('exportGlb()', options, { lod: 0 });
  // Before the download, so that the file shows the paint of this call's moment.
  const colors = mesh.getVertexColors(lod);
  const { writeModel } = await import('./glb/write-model.js');
  return writeModel({ model, materials, lod, colors });
}
