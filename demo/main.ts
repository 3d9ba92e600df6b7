import { mount } from 'twinloop';
import type game from './game.js';
import { byId, showProblem } from './shared/page.js';
import { softwareOptions } from './shared/software.js';

const BLOCK_MS = 2000;

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const load = query.has('load') ? Number(query.get('load')) : undefined;
  const cheaper = load === undefined ? softwareOptions() : undefined;
  const app = await mount<typeof game>(byId('view'), {
    game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
    data: { load, plain: cheaper !== undefined },
    lights: { directional: 1, point: 1, spot: 0 },
    toneMapping: 'neutral',
    ...cheaper,
  });
  app.onError(showProblem);

  const replaceCharacter = (source: string | File[]) =>
    app.game.replaceCharacter(source).then((name) => {
      showProblem();
      document.title = `Twinloop: ${name}`;
    }, showProblem);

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
  byId('block').onclick = () => {
    for (const end = performance.now() + BLOCK_MS; performance.now() < end; );
  };

  const model = query.get('model');
  if (model) await replaceCharacter(model);
}

start().catch(showProblem);
