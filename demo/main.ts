import { mount } from 'twinloop';
import type game from './game.js';
import { showProblem } from './shared/page.js';

const BLOCK_MS = 2000;
const MOST_SOFTWARE_PIXELS = 500_000;

const find = <Found extends HTMLElement>(id: string) => document.getElementById(id) as Found;

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const load = query.has('load') ? Number(query.get('load')) : undefined;
  const plain = load === undefined && drawsInSoftware();
  const softwareRatio = Math.min(Math.sqrt(MOST_SOFTWARE_PIXELS / (innerWidth * innerHeight)), 1);
  const app = await mount<typeof game>(find('view'), {
    game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
    data: { load, plain },
    lights: { directional: 1, point: 1, spot: 0 },
    toneMapping: 'neutral',
    ...(plain && { antialias: false, shadows: false, maxPixelRatio: softwareRatio }),
  });
  app.onError(showProblem);

  const replaceCharacter = (source: string | File[]) =>
    app.game.replaceCharacter(source).then((name) => {
      showProblem();
      document.title = `Twinloop: ${name}`;
    }, showProblem);

  const picker = find<HTMLInputElement>('files');
  find('choose').onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) replaceCharacter([...picker.files]);
    picker.value = '';
  };
  window.ondragover = (event) => event.preventDefault();
  window.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files.length) replaceCharacter([...event.dataTransfer.files]);
  };
  find('block').onclick = () => {
    for (const end = performance.now() + BLOCK_MS; performance.now() < end; );
  };

  const model = query.get('model');
  if (model) await replaceCharacter(model);
}

/** With no GPU the cost is in the pixels, which the game cannot lower once the canvas is made. */
function drawsInSoftware(): boolean {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  return /swiftshader|llvmpipe|software|basic render/i.test(info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : '');
}

start().catch(showProblem);
