import { showFigures } from '../shared/figures.js';
import { fitLoad } from '../shared/load.js';
import { byId, showProblem } from '../shared/page.js';
import { mountScene } from '../shared/scene.js';
import type game from './game.js';

const app = await mountScene<typeof game>({
  game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  lights: { directional: 1, point: 0, spot: 0 },
  toneMapping: 'neutral',
});
await fitLoad(app, (load) => app.game.setLoad(load));
showFigures(async () => {
  const [characters, { drawCalls, gameMs, renderMs }] = await Promise.all([app.game.count(), app.stats()]);
  return { Characters: characters, 'Draw calls': drawCalls, 'Tick, ms': gameMs, 'Frame, ms': renderMs };
});

const replaceCharacter = (source: string | File[]) =>
  app.game.replaceCharacter(source).then(() => showProblem(), showProblem);

const picker = byId<HTMLInputElement>('files');
byId('choose').onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files?.length) replaceCharacter([...picker.files]);
  picker.value = '';
};
window.ondragover = (event) => event.preventDefault();
window.ondrop = (event) => {
  event.preventDefault();
  if (event.dataTransfer?.files.length) replaceCharacter([...event.dataTransfer.files]);
};

const model = new URLSearchParams(location.search).get('model');
if (model) await replaceCharacter(model);
