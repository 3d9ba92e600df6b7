import { reversePainterSortStable } from '@pmndrs/uikit';
import type { Object3D } from 'three';
import { createThree } from './three.js';
import type { View } from './view.js';

/** A three.js scene, set up as pmndrs/uikit asks. */
export function createUikit(canvas: HTMLCanvasElement, view: View) {
  const three = createThree(canvas, view);
  three.renderer.localClippingEnabled = true;
  three.renderer.setTransparentSort(reversePainterSortStable);
  return three;
}

/** `add`, for components. They are meshes, but their typings are for an older three.js. */
export function nest<Parent extends Pick<Object3D, 'isObject3D'>>(
  parent: Parent,
  ...children: Pick<Object3D, 'isObject3D'>[]
): Parent {
  (parent as unknown as Object3D).add(...(children as Object3D[]));
  return parent;
}

/** Draws frames until `isLaidOut`, and a few more. Its font and its layout engine load in the background. */
export async function drawUntil(draw: () => void, isLaidOut: () => boolean): Promise<void> {
  for (let framesLeft = 5; framesLeft > 0; framesLeft -= Number(isLaidOut())) {
    draw();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
