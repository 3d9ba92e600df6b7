import '@babylonjs/core/Materials/standardMaterial.js';
import { CreatePlane } from '@babylonjs/core/Meshes/Builders/planeBuilder.js';
import { AdvancedDynamicTexture } from '@babylonjs/gui/2D/advancedDynamicTexture.js';
import { Button } from '@babylonjs/gui/2D/controls/button.js';
import { Checkbox } from '@babylonjs/gui/2D/controls/checkbox.js';
import { Control } from '@babylonjs/gui/2D/controls/control.js';
import { Slider } from '@babylonjs/gui/2D/controls/sliders/slider.js';
import { TextBlock } from '@babylonjs/gui/2D/controls/textBlock.js';
import type { PeerWorkload } from '../../harness/browser/peer.js';
import { createBabylon } from '../../peers/babylon.js';
import {
  BACKGROUNDS,
  CELL,
  type Change,
  COLUMNS,
  FONT_SIZE,
  KINDS,
  METRES,
  SIDE,
  scoreAt,
  THEME,
  VIEW,
} from './board.js';

/** Controls have fixed places and sizes, pointer moves are off, and only the invalidated rectangle is redrawn. */
export async function setUpBoard(canvas: HTMLCanvasElement, size: number, change: Change): Promise<PeerWorkload> {
  const { scene, render } = createBabylon(canvas, VIEW);
  const plane = CreatePlane('panel', { size: METRES }, scene);
  plane.freezeWorldMatrix();
  const texture = AdvancedDynamicTexture.CreateForMesh(plane, SIDE, SIDE, false);
  texture.useInvalidateRectOptimization = true;
  texture.background = BACKGROUNDS[0];
  const score = new TextBlock('score', scoreAt(0));
  const makers = {
    label: (index: number) => (index === 0 ? score : new TextBlock('label', `Label ${index}`)),
    button: (index: number) =>
      Object.assign(Button.CreateSimpleButton('button', `Button ${index}`), {
        background: THEME.control,
        cornerRadius: THEME.radius,
        thickness: 0,
      }),
    checkbox: (index: number) => Object.assign(new Checkbox(), { isChecked: index % 2 === 0, background: THEME.field }),
    slider: (index: number) =>
      Object.assign(new Slider(), {
        value: (100 * index) / size,
        background: THEME.control,
        barOffset: 13,
        thumbWidth: 20,
        isThumbCircle: true,
      }),
  };
  for (let index = 0; index < size; index++) {
    const control: Control = makers[KINDS[index % KINDS.length]](index);
    Object.assign(control, {
      horizontalAlignment: Control.HORIZONTAL_ALIGNMENT_LEFT,
      verticalAlignment: Control.VERTICAL_ALIGNMENT_TOP,
      leftInPixels: (index % COLUMNS) * CELL.width + CELL.margin,
      topInPixels: Math.floor(index / COLUMNS) * CELL.height + CELL.margin,
      widthInPixels: (control instanceof Checkbox ? CELL.height : CELL.width) - 2 * CELL.margin,
      heightInPixels: CELL.height - 2 * CELL.margin,
      fontSizeInPixels: FONT_SIZE,
      color: control instanceof Checkbox || control instanceof Slider ? THEME.accent : THEME.text,
    });
    texture.addControl(control);
  }
  await scene.whenReadyAsync();
  return {
    frame(index) {
      if (change === 'label') {
        score.text = scoreAt(index);
      } else {
        texture.background = BACKGROUNDS[index % 2];
        texture.invalidateRect(0, 0, SIDE - 1, SIDE - 1);
      }
      render();
    },
    count: () => texture.rootContainer.children.length,
    note: 'It has no layout to do, and its checkboxes have no labels.',
  };
}
