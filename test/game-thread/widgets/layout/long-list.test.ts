import fc from 'fast-check';
import { button, column, createWorld, Panel, row, scrollView, stack, text, textField } from 'twinloop/game';
import { describe, expect, it, vi } from 'vitest';
import { Container } from '../../../../src/game-thread/widgets/tree/container.js';
import { Widget } from '../../../../src/game-thread/widgets/tree/widget.js';
import { stage } from '../stage.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('a long list', () => {
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const ROWS = {
    text: (options, words) => text(words, options),
    button: (options, words) => button({ label: words, ...options }),
    field: (options, words) => textField({ value: words, ...options }),
    bubble: (options, words) => column({ background: 'red', ...options }, [text(words)]),
    entry: (options, words) => row({ gap: 4, ...options }, [text(words, { grow: 1 }), button({ label: 'x' })]),
    card: (options, words) => stack(options, [column({}, [text(words), row({ grow: 1, background: 'red' })])]),
  };
  const PLACES = {
    content: () => undefined,
    nested: (list) => [text('title'), list],
    deep: (list) => [column({ padding: 3 }, [list, text('end')])],
  };
  const rigid = fc.record(
    {
      width: maybe(60, 150),
      maxWidth: maybe(90),
      minHeight: maybe(40),
      height: maybe(30, 90),
      margin: maybe(3, [-2, 4]),
      padding: maybe(4),
      alignSelf: maybe('start', 'center'),
      top: maybe(5),
      visible: maybe(true, false),
    },
    { requiredKeys: [] },
  );
  const loose = fc.constantFrom({ grow: 1 }, { position: 'absolute' }, { basis: 40 }, { height: '2%', width: '2%' });
  const options = fc.oneof({ arbitrary: rigid, weight: 12 }, loose);
  const flow = fc.record(
    {
      gap: maybe(4, [2, 7]),
      padding: maybe(5),
      align: maybe('start', 'center', 'end'),
      justify: maybe('center', 'end', 'space-between'),
      theme: maybe({ direction: 'rtl' }),
    },
    { requiredKeys: [] },
  );
  const change = fc.record({
    act: fc.constantFrom('add', 'add', 'append', 'remove', 'set', 'hide', 'flow', 'resize'),
    at: fc.nat(),
    count: fc.constantFrom(1, 1, 2, 20, 70),
    kind: fc.constantFrom(...Object.keys(ROWS)),
    words: fc.constantFrom('ab', 'one two three four five six'),
    options,
    flow,
    steps: fc.boolean(),
  });
  const scene = fc.record({
    horizontal: fc.boolean(),
    reverse: fc.boolean(),
    fitted: fc.boolean(),
    place: fc.constantFrom(...Object.keys(PLACES)),
    changes: fc.array(change, { minLength: 4, maxLength: 12 }),
  });

  async function play({ horizontal, reverse, fitted, place, changes }) {
    const inner = (horizontal ? row : column)({ reverse });
    const view = scrollView({ horizontal }, PLACES[place](inner));
    const list = place === 'content' ? view.content : inner;
    list.add(...times(70, (index) => text(`${index}`)));
    const { tree, step, drawn } = await stage(fitted ? row({}, [view]) : view);
    for (const { act, at, count, kind, words, options, flow, steps } of changes) {
      const index = act === 'append' ? list.children.length : at % (list.children.length + 1);
      const some = list.children.slice(index, index + count);
      if (act === 'add' || act === 'append') list.insert(index, ...times(count, () => ROWS[kind](options, words)));
      if (act === 'remove') list.remove(...some);
      if (act === 'set') for (const child of some) child.set(options);
      if (act === 'hide') for (const child of some) child.set({ visible: at % 3 === 0 });
      if (act === 'flow') list.set(flow);
      if (act === 'resize') tree.resize([400, 120][at % 2], 300);
      if (steps) step();
    }
    view.offset = view.maxOffset / 2;
    const hits = times(30, (index) => tree.hitTest(20 + index * 3, index * 10)?.bounds);
    const shown = list.children.filter((child) => child.shown).map(({ bounds }) => bounds);
    const picture = drawn().map(({ kind, x, y, width, height, text }) => `${[kind, x, y, width, height, text]}`);
    return { result: { shown, hits, picture, focusable: view.focusable }, isChunked: list.list !== undefined };
  }

  it('lies, draws and is hit as when Yoga lays out all of it (seed 8)', async () => {
    let chunked = 0;
    const property = fc.asyncProperty(scene, async (plan) => {
      const { result, isChunked } = await play(plan);
      chunked += Number(isChunked);
      const flat = vi.spyOn(Container.prototype, 'isList', 'get').mockReturnValue(false);
      expect(result).toEqual((await play(plan).finally(() => flat.mockRestore())).result);
    });
    await fc.assert(property, { seed: 8, numRuns: Number(process.env.RUNS ?? 40), endOnFailure: true });
    expect(chunked).toBeGreaterThan(10);
  });

  it('leaves no seam between rows whose edges fall between pixels', async () => {
    const rows = times(400, (index) => column({ height: 10 + (index % 7) / 10 }));
    const view = scrollView({}, rows);
    await stage(view);
    rows.shift().removeFromParent();
    const bounds = rows.map((child) => child.bounds);
    expect(bounds.slice(1).map(({ y }) => y)).toEqual(bounds.slice(0, -1).map(({ y, height }) => y + height));
  });

  it('gives rows with a share of its width their room, when that width is their own', async () => {
    const rows = times(100, () => text('word '.repeat(20), { maxWidth: '80%' }));
    await stage(row({}, [scrollView({}, rows)]));
    const bounds = rows.map((child) => child.bounds);
    expect(bounds.slice(1).map(({ y }) => y)).toEqual(bounds.slice(0, -1).map(({ y, height }) => y + height));
  });

  it('draws a row that was shown while it was in no panel', async () => {
    const rows = times(100, (index) => text(`${index}`, { visible: false }));
    const view = scrollView({}, rows);
    const { tree, lines } = await stage(view);
    tree.content = undefined;
    rows[50].set({ visible: true });
    tree.content = view;
    expect(lines()).toEqual(['50']);
  });

  it('may be emptied while its children are gone through', async () => {
    const view = scrollView(
      {},
      times(200, () => text('a')),
    );
    const { tree, lines } = await stage(view);
    for (const child of view.content.children) child.removeFromParent();
    expect([lines(), tree.layout.nodes.size]).toEqual([[], 3]);
  });
});

describe('the cost of one row', () => {
  const line = (words = 'new') => row({}, [text(words), text('12:00')]);
  const ACTS = {
    append: ({ content }) => content.add(line()),
    prepend: ({ content }) => content.insert(0, line()),
    remove: ({ content }) => content.children[0].removeFromParent(),
    grow: ({ content }, turn) => content.children[20 + turn].children[0].set({ text: 'two\nlines' }),
    hide: ({ content }, turn) => content.children[30 + turn].set({ visible: false }),
  };

  /** For each act: how often widgets were looked at and measured, and how much the renderer and the page were sent. */
  async function costsAmong(count) {
    const world = createWorld();
    world.resize(400, 400);
    const view = scrollView(
      { grow: 1, basis: 0, gap: 2 },
      times(count, (index) => line(`${index}`)),
    );
    const content = row({}, [text('Log'), column({ grow: 1 }, [view, textField()])]);
    const panel = world.add(new Panel({ content, space: 'screen', anchor: [0, 0] }));
    await world.fence();
    world.sendInput({ type: 'pointer', id: 1, kind: 'mouse', x: 100, y: 100, buttons: 0 });
    view.offset = Infinity;
    world.step();
    const spies = [
      vi.spyOn(Widget.prototype, 'layoutChildren', 'get'),
      vi.spyOn(Object.getPrototypeOf(text('')), 'measure'),
      vi.spyOn(panel.link, 'send'),
      vi.spyOn(world.input, 'request'),
    ];
    const costs = Object.values(ACTS).map((act) => {
      for (const spy of spies) spy.mockClear();
      for (let turn = 0; turn < 8; turn++) {
        act(view, turn);
        view.offset = Infinity;
        world.step();
      }
      const [visits, measures, ...sent] = spies.map(({ mock }) => mock.calls);
      return [visits.length, measures.length, JSON.stringify(sent).length];
    });
    for (const spy of spies) spy.mockRestore();
    return costs;
  }

  it('is about the same among 5,000 as among 50', async () => {
    const [few, many] = [await costsAmong(50), await costsAmong(5000)];
    for (const part of [0, 1, 2]) {
      const [most, mostOfFew] = [many, few].map((costs) => Math.max(...costs.map((cost) => cost[part])));
      expect(most).toBeLessThan(2 * mostOfFew);
    }
  });
});
