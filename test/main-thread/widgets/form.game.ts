import {
  button,
  checkbox,
  column,
  defineGame,
  dropdown,
  OrbitControls,
  Panel,
  row,
  scrollView,
  slider,
  text,
  textField,
  widgetInput,
} from 'twinloop/game';

export default defineGame((world) => {
  const log = [];
  function submit(value) {
    log.push(`submit ${value}`);
    widgets.name.value = '';
  }
  const widgets = {
    title: text('<b>Settings</b>'),
    go: button({ label: '<img src=x>', onClick: () => log.push('go') }),
    sound: checkbox({ label: 'Sound' }),
    volume: slider({ name: 'Volume', min: 0, max: 100, step: 1, value: 50 }),
    pitch: slider({ name: 'Pitch', min: 0, max: 100, step: 1, value: 50 }),
    quality: dropdown({ name: 'Quality', options: ['Low', 'High'], value: 'Low' }),
    name: textField({ name: 'Name', onSubmit: submit }),
    list: scrollView(
      { height: 50 },
      Array.from({ length: 4 }, () => row({ height: 50, shrink: 0 })),
    ),
  };
  const { go, sound, ...rest } = widgets;
  const { title, ...controls } = rest;
  const content = column({ gap: 4, background: '#224' }, [title, row({}, [go, sound]), ...Object.values(controls)]);
  const panel = world.add(new Panel({ content, space: 'screen', anchor: [0, 0], drawSize: [260, 300] }));
  world.add(new OrbitControls({ zoomSpeed: 0 }));

  const keys = [];
  const codes = ['KeyW', 'KeyA', 'ArrowRight', 'Enter', 'Space', 'Tab'];
  world.onTick(() => keys.push(...codes.filter((code) => world.input.keys.pressed(code))));
  const ui = widgetInput(world);
  return {
    locate: (name) => ui.locate(widgets[name]),
    read: (name, member) => widgets[name][member],
    write: (name, member, value) => void Object.assign(widgets[name], { [member]: value }),
    focused: () => Object.keys(widgets).find((name) => widgets[name] === ui.focused),
    listTop: () => widgets.list.children[0].bounds.y - widgets.list.bounds.y,
    cameraX: () => world.camera.position.x,
    addLines: (index, lines) => void widgets.list.content.insert(index, ...lines.map((line) => text(line))),
    removeLines: (from, to) => void widgets.list.content.remove(...widgets.list.content.children.slice(from, to)),
    reopen() {
      world.remove(panel);
      world.add(panel);
    },
    focus: (name) => widgets[name].focus(),
    takeLog: () => log.splice(0),
    takeKeys: () => keys.splice(0),
  };
});
