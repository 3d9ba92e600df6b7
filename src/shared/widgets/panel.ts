import { defineLayout } from '../layout.js';
import type { Blend } from '../materials/shader-map.js';
import { MOTION } from '../pose.js';
import type { DrawColor, DrawListChange, Rectangle } from './draw-list.js';
import type { Facing, ScreenPlace } from './placement.js';

export const PANEL_PROXY = 'panel';
export const PANEL_SET_PROXY = 'panelSet';

/** What is interpolated between ticks, in doubles. */
export const PANEL_RECORD = defineLayout({ motion: MOTION.stride, previousArc: 1, arc: 1 });

/** The ids of the materials that all panels share. */
export type PanelSetDescription = Record<'solid' | 'blended' | 'depth' | 'screen', number>;

/** A material that game code has given to one panel. */
export interface PanelMaterial {
  id: number;
  blend: Blend;
  /** Whether it has a vertex hook, which needs vertices to move. */
  movesVertices: boolean;
  /** Whether the panel's texture is one of its own, so that the picture must not be multiplied in as well. */
  hasPicture: boolean;
}

export interface PanelState extends ScreenPlace {
  /** In metres. */
  width: number;
  height: number;
  onScreen: boolean;
  order: number;
  faceCamera: Facing;
  shown: boolean;
  resolution: number | 'auto';
  background: DrawColor;
  /** With the opacity in its alpha. */
  tint: DrawColor;
  opacityFromTexture: boolean;
  blend: 'opaque' | 'masked' | 'transparent';
  twoSided: boolean;
  redrawInterval: number;
  manualRedraw: boolean;
  redrawOffscreen: boolean;
  /** The external texture that the picture fills, once game code has asked for it. */
  texture?: number;
  material?: PanelMaterial;
}

/** Each part is there only when it changed. */
export interface PanelMessage {
  state?: PanelState;
  drawList?: DrawListChange;
  redraw?: true;
  /** In an attached world: the parts that stop a pointer. */
  areas?: Rectangle[];
}
