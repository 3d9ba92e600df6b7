import { Container, Text } from '@pmndrs/uikit';
import { signal } from '@preact/signals-core';
import type { PeerWorkload } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createUikit, drawUntil, nest } from '../../peers/uikit.js';
import { BACKGROUNDS, CELL, type Change, FONT_SIZE, KINDS, METRES, SIDE, scoreAt, THEME, VIEW } from './board.js';

const KNOB = 20;

/** What changes is a signal, as its docs advise, so that no other property is looked at again. */
export async function setUpBoard(canvas: HTMLCanvasElement, size: number, change: Change): Promise<PeerWorkload> {
  const { scene, render } = createUikit(canvas, VIEW);
  const [score, backgroundColor] = [signal(scoreAt(0)), signal(BACKGROUNDS[0])];
  const root = new Container({
    ...{ width: SIDE, height: SIDE, pixelSize: METRES / SIDE, backgroundColor },
    ...{ flexDirection: 'row', flexWrap: 'wrap', alignContent: 'flex-start', color: THEME.text, fontSize: FONT_SIZE },
  });
  const { margin } = CELL;
  const cell = { width: CELL.width - 2 * margin, height: CELL.height - 2 * margin, margin };
  const row = { ...cell, flexDirection: 'row', alignItems: 'center' } as const;
  const buttonLook = {
    ...row,
    justifyContent: 'center',
    backgroundColor: THEME.control,
    borderRadius: THEME.radius,
  } as const;
  const bar = (flexGrow: number, color: string) => new Container({ flexGrow, height: 6, backgroundColor: color });
  const knob = (borderRadius: number, color: string) =>
    new Container({ width: KNOB, height: KNOB, borderRadius, backgroundColor: color });
  const scoreText = new Text({ ...cell, text: score });
  const makers = {
    label: (index: number) => (index === 0 ? scoreText : new Text({ ...cell, text: `Label ${index}` })),
    button: (index: number) => nest(new Container(buttonLook), new Text({ text: `Button ${index}` })),
    checkbox: (index: number) =>
      nest(
        new Container({ ...row, gap: 8 }),
        knob(5, index % 2 === 0 ? THEME.accent : THEME.field),
        new Text({ text: `Box ${index}` }),
      ),
    slider: (index: number) =>
      nest(new Container(row), bar(index, THEME.accent), knob(KNOB / 2, THEME.text), bar(size - index, THEME.control)),
  };
  const controls = Array.from({ length: size }, (_, index) => makers[KINDS[index % KINDS.length]](index));
  nest(scene, nest(root, ...controls));
  const draw = () => {
    root.update(DT * 1000);
    render();
  };
  await drawUntil(draw, () => scoreText.textLayout.value !== undefined);
  return {
    frame(index) {
      if (change === 'label') score.value = scoreAt(index);
      else backgroundColor.value = BACKGROUNDS[index % 2];
      draw();
    },
    count: () => controls.length,
    note: 'Instanced panels and glyphs, with no texture to repaint. Its controls are only their looks.',
  };
}
