import { column, createWorld, drawing, Panel, RayPointer, scrollView, slider, widgetInput } from 'twinloop/game';
import { describe, expect, it } from 'vitest';

const WIDGETS = {
  slider: (report) => slider({ height: 100, onChange: report }),
  'scroll view': (report) =>
    scrollView({ height: 100, horizontal: true, onScroll: (at) => report(at / 100) }, [column({ width: 2000 })]),
  drawing: (report) =>
    drawing({ height: 100, onPointer: ({ type, x }) => type === 'down' || (type === 'move' && report(x / 500)) }),
};
const EFFECTS = {
  'moves its panel': ({ panel }, value) => {
    panel.set({ offset: [-90 * value, 0] }).position.x = -value;
  },
  'bends its panel': ({ panel }, value) => panel.set({ arc: 3 * value }),
  'resizes its panel': ({ panel }, value) => panel.set({ drawSize: [Math.round(512 + 200 * value), 256] }),
  'moves itself': ({ content }, value) => content.set({ padding: [0, 0, 0, 100 * value] }),
  'moves the camera': ({ world }, value) => {
    world.camera.position.x = value;
    world.camera.fov = 50 - 10 * value;
  },
};

async function setUp(kind, effect, settings) {
  const world = createWorld();
  world.resize(800, 600);
  const content = column();
  const panel = world.add(new Panel({ content, width: 4, ...settings }));
  const scene = { world, panel, content, value: 0 };
  const widget = WIDGETS[kind]((value) => {
    scene.value = value;
    effect?.(scene, value);
  });
  content.add(widget);
  await world.fence();
  return { scene, world, panel, at: widgetInput(world).locate(widget) };
}

describe.each(Object.keys(WIDGETS))('a drag on a %s', (kind) => {
  async function drag(effect, settings) {
    const { scene, world, at } = await setUp(kind, effect, settings);
    return [0, -1, -40, -20].map((move) => {
      world.sendInput({ type: 'pointer', id: 1, kind: 'mouse', x: at.x + move, y: at.y, buttons: 1 });
      world.step(10);
      return scene.value;
    });
  }

  it.each(Object.keys(EFFECTS))('goes as far as the pointer, although it %s', async (name) => {
    for (const settings of [{}, { space: 'screen', anchor: [0.5, 0.5] }]) {
      const still = await drag(undefined, settings);
      expect(still[2]).not.toBeCloseTo(still[3]);
      expect(await drag(EFFECTS[name], settings)).toEqual(still.map((value) => expect.closeTo(value, 6)));
    }
  });
});

describe("a ray's drag", () => {
  async function press(effect) {
    const { scene, world, panel } = await setUp('slider', effect);
    const ray = world.add(new RayPointer());
    ray.position.set(0, 0.6, 2);
    ray.pressed = true;
    return { scene, world, panel, ray };
  }

  it('rests while the ray does, although it moves its panel', async () => {
    const { scene, world } = await press(EFFECTS['moves its panel']);
    world.step(10);
    expect(scene.value).toBeCloseTo(0.5);
  });

  it('counts only the way that the ray goes over a panel that travels with it', async () => {
    const { scene, world, panel, ray } = await press();
    for (let tick = 0; tick < 10; tick++) {
      panel.position.x += 1;
      ray.position.x += 1.1;
      world.step();
    }
    expect(scene.value).toBeCloseTo(0.76, 2);
  });
});
