import type { Object3D } from 'three';
import { createCharacter } from '../../../demo/character/index.js';
import { DT } from '../../harness/case.js';
import type { View } from '../../peers/view.js';

export const VIEW: View = { position: [0, 12, 26], target: [0, 0, 1] };

const CHARACTERS = {
  robot: { read: createCharacter, walk: 'Walk', run: 'Run', upper: 'Wave', root: 'Chest', hide: [], scale: 1 },
  barbarian: {
    read: async () => new Uint8Array(await (await fetch('/models/Barbarian.glb')).arrayBuffer()),
    walk: 'Walking_A',
    run: 'Running_A',
    upper: '1H_Melee_Attack_Chop',
    root: 'chest',
    hide: ['1H_Axe_Offhand', '2H_Axe', 'Mug'],
    scale: 0.7,
  },
};

export const characterOf = (variant: string) => CHARACTERS[variant as keyof typeof CHARACTERS];

const COLUMNS = 14;
const SPACING = 1.3;

/** How far into its clips a character starts, as a share of their lengths. */
export const phaseOf = (index: number) => (index * 0.618034) % 1;

/** From 0 for a walk to 1 for a run. It is never quite either, so both clips always count. */
export const paceOf = (index: number, frame: number) => 0.5 + 0.45 * Math.sin(index + frame * DT);

/** Each goes round a small circle. All are in view. */
export function place(
  { position, rotation }: Pick<Object3D, 'position' | 'rotation'>,
  index: number,
  frame: number,
): void {
  const angle = index + frame * DT;
  const [column, row] = [(index % COLUMNS) - (COLUMNS - 1) / 2, Math.floor(index / COLUMNS) - COLUMNS / 2];
  position.set(column * SPACING - 0.3 * Math.cos(angle), 0, row * SPACING + 0.3 * Math.sin(angle));
  rotation.y = angle;
}
