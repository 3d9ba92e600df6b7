import fc from 'fast-check';
import { createWorld, Panel, scrollView, text } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { EVERYWHERE } from '../../../src/render-thread/backend/bounds.js';
import { DrawTree } from '../../../src/render-thread/widgets/draw-tree.js';

const INK = { left: 0, top: 0, right: 20, bottom: 10 };
const WINDOW = { x: 0, y: 0, width: 50, height: 40 };
const group = (children, more) => ({ kind: 'group', x: 0, y: 0, children, ...more });
const leaf = (y) => ({ kind: 'box', x: 0, y, width: 20, height: 10 });

/** The root clips key 1, which scrolls. A row's key is followed by that of its inner group, and then of its leaf. */
function listOf(count) {
  const rows = Array.from({ length: count }, (_, index) => 2 + 3 * index);
  const inRows = rows.flatMap((key, index) => [group([key + 1], { y: index * 12 }), group([key + 2]), leaf(0)]);
  return { rows, items: [group([1], { clip: WINDOW }), group(rows), ...inRows] };
}

function treeOf(items, visual = { ink: INK }) {
  const tree = new DrawTree({ create: (_, key) => Object.create(visual, { key: { value: key } }), release() {} });
  tree.apply([...items.entries()]);
  return tree;
}

const shown = (tree) =>
  tree.collect(EVERYWHERE).map(({ visual, bounds, state }) => ({ key: visual.key, bounds, state }));

test('places only the rows that a scroll moves through the window', () => {
  const { items, rows } = listOf(1000);
  let reads = 0;
  const tree = treeOf(items, {
    get ink() {
      reads++;
      return INK;
    },
  });
  reads = 0;
  tree.apply([[1, group(rows, { y: -6000 })]]);
  expect(shown(tree).map(({ key }) => (key - 4) / 3)).toEqual([500, 501, 502, 503]);
  expect(reads).toBeLessThan(30);
});

test('marks leaves stale when an opacity passes from their common group to a group of each', () => {
  const tree = treeOf([group([1, 3], { opacity: 0.5 }), group([2]), leaf(0), group([4]), leaf(5)]);
  tree.stale.length = 0;
  tree.apply([
    [0, group([1, 3])],
    [1, group([2], { opacity: 0.5 })],
    [3, group([4], { opacity: 0.5 })],
  ]);
  expect(tree.stale).toEqual([{ ...INK, bottom: 15 }]);
});

test('shows what a fresh tree would after any scrolls and changes out of sight, and marks it stale (seed 8)', () => {
  const edit = fc.record({
    what: fc.constantFrom('scroll', 'scroll', 'leaf', 'inner', 'layer', 'fade', 'clip', 'swap', 'empty'),
    row: fc.nat(11),
    other: fc.nat(11),
    y: fc.integer({ min: -120, max: 30 }),
  });
  const popupFromFadedRow = [
    [
      { what: 'fade', row: 0, other: 0 },
      { what: 'clip', row: 6, other: 0 },
    ],
    [{ what: 'layer', row: 6, other: 1 }],
    [{ what: 'fade', row: 0, other: 1 }],
  ];
  const property = fc.property(fc.array(fc.array(edit, { maxLength: 3 }), { minLength: 8 }), (ticks) => {
    const { items, rows } = listOf(12);
    const tree = treeOf(items);
    for (const edits of ticks) {
      const changed = new Set();
      const set = (key, more) => {
        items[key] = { ...items[key], ...more };
        changed.add(key);
      };
      for (const { what, row, other, y } of edits) {
        const key = rows[row];
        if (what === 'scroll') set(1, { y });
        if (what === 'leaf') set(key + 2, { y });
        if (what === 'inner') set(key + 1, { y });
        if (what === 'layer') set(key + 1, { layer: other % 2 });
        if (what === 'fade') set(row < 6 ? 1 : key, { opacity: (other % 3) / 2 });
        if (what === 'clip') set(row < 6 ? 0 : key, { clip: { ...WINDOW, height: 5 + other * 9 } });
        if (what === 'empty') set(key + 1, { children: other % 2 ? [key + 2] : [] });
        if (what !== 'swap') continue;
        const [mine, theirs] = [items[key].children, items[rows[other]].children];
        set(key, { children: theirs });
        set(rows[other], { children: mine });
      }
      const before = shown(tree);
      tree.stale.length = 0;
      tree.apply([...changed].map((key) => [key, items[key]]));
      const after = shown(tree);
      expect(after).toEqual(shown(treeOf(items)));
      const [old, now] = [before, after].map((leaves) => leaves.map((each) => JSON.stringify(each)));
      const moved = [
        ...before.filter((_, at) => !now.includes(old[at])),
        ...after.filter((_, at) => !old.includes(now[at])),
      ];
      const covers = (outer, inner) =>
        outer.left <= inner.left &&
        outer.top <= inner.top &&
        outer.right >= inner.right &&
        outer.bottom >= inner.bottom;
      expect(moved.filter(({ bounds }) => !tree.stale.some((region) => covers(region, bounds)))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 8, examples: [[popupFromFadedRow]], numRuns: Number(process.env.RUNS ?? 60) });
});

test('visits few more nodes for a row that joins a list of 5,000 than for one that joins 50', async () => {
  async function visitsAmong(count) {
    const world = createWorld();
    const view = scrollView(
      {},
      Array.from({ length: count }, (_, index) => text(`${index}`)),
    );
    const panel = world.add(new Panel({ content: view }));
    const tree = treeOf([]);
    const items = [];
    vi.spyOn(panel.link, 'send').mockImplementation(({ drawList = [] }) => {
      for (const [key, item] of drawList) items[key] = item;
      tree.apply(drawList);
      for (const region of tree.stale.splice(0)) tree.collect(region);
    });
    await world.fence();
    // Each visual at a node reads it from this list.
    let visits = 0;
    tree.nodes = new Proxy(tree.nodes, { get: (nodes, key) => ++visits && nodes[key] });
    for (let turn = 0; turn < 40; turn++) {
      view.content.insert(turn % 2 ? 0 : count + turn, text('new'));
      view.offset = Infinity;
      world.step();
    }
    const counted = visits;
    expect(shown(tree).length).toBeGreaterThan(5);
    expect(shown(tree)).toEqual(shown(treeOf(Array.from(items, (item) => item ?? null))));
    return counted;
  }
  expect(await visitsAmong(5000)).toBeLessThan(3 * (await visitsAmong(50)));
});
