import fc from 'fast-check';
import { button, column, createWorld, Panel, scrollView, text, textField } from 'twinloop/game';
import { describe, expect, it } from 'vitest';

/** Shows widgets to a page that only keeps lists. */
async function show(content) {
  const world = createWorld();
  const page = { widgets: new Map(), order: [] };
  world.input.request = ({ update }) => {
    for (const widget of update.widgets ?? []) page.widgets.set(widget.id, widget);
    page.order = page.order.filter((id) => !update.removed?.includes(id));
    for (const [id, , after] of update.placed ?? []) {
      page.order = page.order.filter((other) => other !== id);
      page.order.splice(page.order.indexOf(after) + 1, 0, id);
    }
  };
  const panel = world.add(new Panel({ content }));
  await world.fence();
  return { world, panel, page };
}

/** `|` is a caret, `[` and `]` hold a selection, and `<` and `>` a composition. */
function parse(marked) {
  const at = (mark) => marked.split(mark)[0].replace(/[|[\]<>]/g, '').length;
  const [selectionStart, selectionEnd] = marked.includes('|') ? [at('|'), at('|')] : [at('['), at(']')];
  const composition = marked.includes('<') ? [at('<'), at('>')] : undefined;
  return { value: marked.replace(/[|[\]<>]/g, ''), selectionStart, selectionEnd, composition };
}

describe('an edit that crosses a change by the game', () => {
  async function setUp(value) {
    const fields = [textField({ value }), textField()];
    const { world, page } = await show(column({}, fields));
    const send = (event) => world.sendInput({ type: 'mirror', id: page.order[0], serial: 1, ...event });
    send({ action: 'focus' });
    const edit = (before, after, typed = true) =>
      send({ action: 'edit', before: parse(before), edit: parse(after), typed });
    return { world, page, fields, edit };
  }

  it.each([
    ['a letter', 'hello|', 'hellob|', '|', 'b|'],
    ['a letter like the one before', 'aa|', 'aaa|', 'AA|', 'AAa|'],
    ['a letter over what the game selected', 'old|', 'oldn|', '[old]', 'n|'],
    ['a letter where a click put the caret', 'abc|', 'abcx|', 'a|bc', 'ax|bc'],
    ['Backspace', 'ab|', 'a|', 'x😀|', 'x|'],
    ['Backspace on a selection', 'abc|', 'ab|', 'a[b]c', 'a|c'],
    ['Delete', 'a|aa', 'a|a', 'x|yz', 'x|z'],
    ['Shift+Right', 'a|bcd', 'a[b]cd', 'abc|d', 'abc[d]'],
    ['Select All', 'abc|', '[abc]', 'abcde|', '[abcde]'],
    ['a composition', 'hello|', 'hello<n>|', '|', '<n>|'],
  ])('keeps both: %s', async (_, before, after, changed, expected) => {
    const { fields, edit } = await setUp(parse(before).value);
    const { value, selectionStart, selectionEnd } = parse(changed);
    fields[0].set({ value }).select(selectionStart, selectionEnd);
    edit(before, after);
    expect(fields[0].edit).toMatchObject(parse(expected));
  });

  it('goes where the focus has gone, unless it was not typed', async () => {
    const { fields, edit } = await setUp('name');
    fields[1].focus();
    edit('name|', 'namep|');
    expect(fields.map(({ value }) => value)).toEqual(['name', 'p']);
    edit('name|', 'filled|', false);
    expect(fields.map(({ value }) => value)).toEqual(['filled', 'p']);
    fields[0].value = '';
    edit('filled|', 'filled!|', false);
    expect(fields[0].value).toBe('!');
  });

  it('takes the keys that come before the page has focused the field, but no shortcut', async () => {
    const { world, fields } = await setUp('');
    const press = (code, key) => world.sendInput({ type: 'key', code, key, down: true });
    for (const key of ['h', 'u', 'Backspace', 'i']) press(key, key);
    press('ControlLeft', 'Control');
    press('KeyC', 'c');
    expect(fields[0].value).toBe('hi');
  });
});

describe('the elements on the page', () => {
  it('stay in reading order through any changes (seed 8)', async () => {
    const acts = fc.constantFrom('add', 'add', 'many', 'group', 'remove', 'move', 'toggle', 'blink');
    const change = fc.tuple(acts, fc.nat(), fc.nat(), fc.boolean());
    const property = fc.asyncProperty(fc.array(change, { minLength: 10, maxLength: 40 }), async (changes) => {
      const view = scrollView({ name: 'view' });
      const { world, panel, page } = await show(view);
      const all = (widget) => [widget, ...widget.children.flatMap(all)];
      let made = 0;
      const make = () => (++made % 3 ? text(`${made}`) : button({ label: `${made}` }));
      for (const [act, first, second, steps] of changes) {
        const widgets = all(view.content).slice(1);
        const chosen = widgets[first % widgets.length];
        const put = (...children) => {
          const holders = all(view.content).filter(({ isList }) => isList);
          const holder = holders[second % holders.length];
          holder.insert(first % (holder.children.length + 1), ...children);
        };
        if (act === 'add') put(make());
        if (act === 'many') put(...Array.from({ length: 70 }, make));
        if (act === 'group') put(column({}, [make(), column(), make()]));
        if (act === 'remove') chosen?.removeFromParent();
        if (act === 'move') put(chosen?.removeFromParent());
        if (act === 'toggle') chosen?.set({ visible: chosen.options.visible === false });
        if (act === 'blink') panel.visible = !panel.visible;
        if (steps) world.step();
      }
      panel.visible = true;
      world.step();
      const names = all(view).flatMap((widget) => (widget.shown && widget.semantics()?.name) || []);
      expect(page.order.map((id) => page.widgets.get(id).name)).toEqual(names);
    });
    await fc.assert(property, { seed: 8, numRuns: Number(process.env.RUNS ?? 40) });
  });

  it('are kept for a widget that is back within the tick', async () => {
    const field = textField();
    const content = column({}, [text('old'), field]);
    const { world, page } = await show(content);
    const [, id] = page.order;
    content.clear().add(text('new'), field);
    world.step();
    expect(page.order[1]).toBe(id);
  });
});
