import { createWorld, widgetInput } from 'twinloop/game';
import { expect, it } from 'vitest';
import game from '../../demo/widgets/game.js';
import { panelsOf } from '../../src/game-thread/widgets/interaction/interaction.js';
import { findIn } from '../../src/game-thread/widgets/tree/reading-order.js';

it('bends its panel, and answers its controls', async () => {
  const world = createWorld();
  await game.setUp(world);
  await world.fence();
  const [panel] = panelsOf(world);
  const named = (name) => findIn(panel.tree.root, 1, (widget) => widget.semantics()?.name === name);
  const { arc } = panel.settings;
  world.step(60);
  expect(panel.settings.arc).toBeGreaterThan(arc + 0.1);

  const input = widgetInput(world);
  for (let clicks = 0; clicks < 3; clicks++) input.click(named('Add a robot'));
  named('Message').focus();
  input.type('你好');
  input.pressKey('Enter');
  world.step();
  expect([named('Add a robot').enabled, named('Message').value, named('你好').shown]).toEqual([false, '', true]);
  expect(world.problems).toEqual([]);
});
