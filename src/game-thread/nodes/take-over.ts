// How a static mesh comes to be drawn in a pose. It is downloaded when the first one changes a node.
import type { ComponentLink } from '../core/component-link.js';
import type { PosedDrawing } from './posed-drawing.js';

export { PosedDrawing } from './posed-drawing.js';

/**
 * Has a mesh that is on show in its batch stay there, until the renderer has the code and the shaders for `drawing`.
 * A level would otherwise vanish as its first door opens.
 */
export function takeOver(link: ComponentLink, drawing: PosedDrawing, leaveBatch: () => void): void {
  const { batch } = drawing;
  if (batch.isWarm) {
    leaveBatch();
    return;
  }
  drawing.isHeldBack = true;
  const finish = () => {
    batch.isWarm = true;
    if (link.component.link !== link) return;
    drawing.isHeldBack = false;
    drawing.markShownChanged();
    leaveBatch();
  };
  link.holdFences(link.fenceNow().then(finish));
}
