import { BoxWidget, Panel, TextWidget } from 'twinloop/game';

const SIZE = [1536, 400] as const;
const MARGIN = 48;
const BARS = 48;
const CHART = { top: 290, height: 76, step: (SIZE[0] - 2 * MARGIN) / BARS };
const CAPTIONS = {
  sparks: 'sparks',
  characters: 'characters',
  drawCalls: 'draw calls',
  gameMs: 'tick ms',
  renderMs: 'frame ms',
};
const FAINT = '#9fb0d6';

export type Figures = Record<keyof typeof CAPTIONS | 'fps', number>;

/** A curved panel of live figures, over a chart of the time that recent ticks took. */
export function createScoreboard() {
  const columnWidth = (SIZE[0] - 2 * MARGIN) / Object.keys(CAPTIONS).length;
  const columns = Object.entries(CAPTIONS).map(([name, caption], index) => {
    const value = new TextWidget('', { size: 68, weight: 700, align: 'center' });
    const label = new TextWidget(caption, { y: 90, size: 36, color: FAINT, align: 'center' });
    const column = new BoxWidget({ x: MARGIN + (index + 0.5) * columnWidth, y: 124 }, [value, label]);
    return { name: name as keyof Figures, value, column };
  });
  const bars = Array.from(
    { length: BARS },
    (_, index) => new BoxWidget({ x: MARGIN + index * CHART.step, width: CHART.step - 5, radius: 3, color: '#4fd6ff' }),
  );
  const frameRate = new TextWidget('', { x: SIZE[0] / 2, y: 44, size: 36, color: FAINT, align: 'center' });
  const card = new BoxWidget({ width: SIZE[0], height: SIZE[1], radius: 36, color: '#18244af2' }, [
    new TextWidget('Twinloop', { x: MARGIN, y: 24, size: 64, weight: 700, color: '#ffa45c' }),
    new TextWidget('双循环 · ツインループ', { x: SIZE[0] - MARGIN, y: 38, size: 44, color: FAINT, align: 'right' }),
    frameRate,
    ...columns.map(({ column }) => column),
    ...bars,
  ]);
  const panel = new Panel({ drawSize: SIZE, width: 19, arc: 1.35, pivot: [0.5, 1], twoSided: true, content: [card] });
  const history = bars.map(() => 0);

  function show(figures: Figures): void {
    for (const { name, value } of columns) {
      value.text = name.endsWith('Ms') ? figures[name].toFixed(2) : Math.round(figures[name]).toLocaleString('en');
    }
    frameRate.text = `${Math.round(figures.fps)} fps`;
    history.shift();
    history.push(figures.gameMs);
    const longest = Math.max(...history, 0.1);
    bars.forEach((bar, index) => {
      const height = Math.max((history[index] / longest) * CHART.height, 4);
      bar.set({ y: CHART.top + CHART.height - height, height });
    });
  }

  return { panel, show };
}
