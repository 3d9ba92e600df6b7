import type { View } from '../../peers/view.js';

export const SIDE = 1024;
export const METRES = 9;
export const COLUMNS = 8;
export const CELL = { width: SIDE / COLUMNS, height: 40, margin: 4 };
export const FONT_SIZE = 16;
export const VIEW: View = { position: [0, 0, 10], target: [0, 0, 0] };
export const BACKGROUNDS = ['#141a2a', '#182034'];
/** Our dark theme, for the peers. */
export const THEME = { text: '#f1f4fb', accent: '#3b6ef5', control: '#2c3650', field: '#10162a', radius: 9 };

/** The controls take these kinds in turn. */
export const KINDS = ['label', 'button', 'checkbox', 'slider', 'label'] as const;

/** What changes in each frame. */
export type Change = 'label' | 'background';

/** No frame repeats an earlier one's text, so no cache of text helps. */
export const scoreAt = (frame: number) => `Score ${frame * 7}`;
