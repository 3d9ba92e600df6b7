import { BoxWidget, defineGame, Panel, TextWidget } from 'twinloop/game';

export default defineGame((world, { backdrop, ...settings }) => {
  if (backdrop) world.add(new Panel({ width: 20, background: backdrop, blend: 'opaque' })).position.z = -1;
  // The view is 4 m high at the origin's distance, so the panel's pixels are the canvas's.
  world.camera.fov = 90;
  world.camera.position.set(0, 0, 2);
  const panel = world.add(new Panel({ drawSize: [128, 128], width: 4, ...settings }));
  const show = (widgets) => {
    panel.root.remove(...panel.root.children);
    for (const { text, ...style } of widgets) {
      panel.root.add(text === undefined ? new BoxWidget(style) : new TextWidget(text, style));
    }
  };
  return {
    show,
    set: (changes) => void panel.set(changes),
    turn: (angle) => void panel.rotation.set(0, angle, 0),
    remove: () => world.remove(panel),
    add: () => void world.add(panel),
  };
});
