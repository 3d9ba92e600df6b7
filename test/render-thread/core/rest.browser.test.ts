import { boxModel, defineMaterial, Group, InstanceBatch } from 'twinloop/game';
import { expect, test } from 'vitest';
import { isRed } from '../../support/browser.js';
import { TwinScene } from '../meshes/twin-scene.js';

test.for([0, 0.05])(
  'instances with a delay of %s s rest while no tick comes, and go on with the next',
  async (delay) => {
    const twin = new TwinScene();
    const material = defineMaterial({ shading: 'unlit', color: 'red' });
    const batch = twin.world.add(new InstanceBatch(boxModel({ size: 0.5, material }), { delay }));
    batch.addInstances({ positions: [-1, 0, 0] });
    twin.tick(10);
    await twin.settle();
    batch.write({ positions: [1, 0, 0] });
    twin.tick();
    twin.frame(0.5);
    expect(twin.mirror.isUnsettled).toBe(true);
    let picture = twin.frame();
    expect(twin.mirror.isUnsettled).toBe(false);

    let drawnTicks = 0;
    for (let tick = 0; tick < 10; tick++) {
      twin.tick();
      twin.mirror.receive();
      drawnTicks += Number(twin.mirror.isUnsettled);
      if (twin.mirror.isUnsettled) picture = twin.frame();
      twin.mirror.acknowledge();
    }
    expect(picture.find(isRed).x).toBeCloseTo(69, -0.5);
    expect(drawnTicks).toBeLessThan(7);
  },
);

test('a label that alone moves is drawn until it has arrived', async () => {
  const twin = new TwinScene();
  const target = twin.world.add(new Group());
  twin.world.lines.label('#', target, { lifetime: Infinity });
  twin.tick(2);
  const start = (await twin.settle()).find().x;
  target.position.x = 1;
  twin.tick();
  expect(twin.frame(0.5).find().x - start).toBeCloseTo(10, -0.5);
  twin.tick();
  twin.mirror.receive();
  expect(twin.mirror.isUnsettled).toBe(true);
  expect(twin.frame(0.5).find().x - start).toBeCloseTo(21, -0.5);
  expect(twin.mirror.isUnsettled).toBe(false);
});
