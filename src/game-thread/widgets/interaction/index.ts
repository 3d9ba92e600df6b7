import type { Panel } from '../panel/panel.js';

export { RAY_POINTER_DEFAULTS, RayPointer, type RayPointerOptions } from './ray-pointer.js';
export { type WidgetInput, widgetInput } from './widget-input.js';

declare module '../../input/pointer.js' {
  interface Pointer {
    /** The panel that it is on, or that holds its drag. A press that begins on a panel is kept from the game. */
    panel: Panel | undefined;
  }
}
