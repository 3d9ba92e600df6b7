import { replaceArrays } from '../../../shared/assets/stored-model.js';
import { TwinloopError, toReport } from '../../../shared/errors.js';
import { type ParsedModel, parseGltf } from './parse-gltf.js';
import type { ParserOrder, ParserReply } from './parser.js';

/** A smaller buffer is cloned: browsers take long over a long list of transfers. */
const TRANSFER_BYTES = 2 ** 14;
const HEARTBEAT_MILLISECONDS = 10_000;

const running = new Map<number, AbortController>();
const reply = (message: ParserReply, transfer: Transferable[] = []) => postMessage(message, { transfer });
let draco: Promise<unknown> | undefined;

addEventListener('message', async ({ data: { id, request } }: MessageEvent<ParserOrder>) => {
  if (!request) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const heartbeat = setInterval(() => reply({ id }), HEARTBEAT_MILLISECONDS);
  const onBusy = () => {
    reply({ id, busy: true });
    setTimeout(() => reply({ id, busy: false }));
  };
  try {
    const model = await parseGltf(
      request,
      { signal: controller.signal, onProgress: (progress) => reply({ id, progress }) },
      { loadDraco: () => (draco ??= startDraco()), onBusy },
    );
    reply({ id, model }, buffersOf(model));
  } catch (error) {
    reply({ id, error: toReport(error, 'ASSET_INVALID', 'a model could not be read') });
  }
  controller.abort();
  clearInterval(heartbeat);
  running.delete(id);
});

function buffersOf({ data, images, clips }: ParsedModel): Transferable[] {
  const buffers = new Set([...images.values()].map(({ bytes }) => bytes.buffer));
  for (const { keys } of clips) buffers.add(keys.buffer);
  replaceArrays(data, ({ buffer }) => buffers.add(buffer));
  return [...buffers].filter(({ byteLength }) => byteLength >= TRANSFER_BYTES) as ArrayBuffer[];
}

/** The decoder is a UMD script. Taken as a plain file that calls `define`, it needs nothing of a bundler. */
async function startDraco(): Promise<unknown> {
  const script = new URL('draco3dgltf/draco_decoder_gltf_nodejs.js', import.meta.url);
  const wasm = new URL('draco3dgltf/draco_decoder_gltf.wasm', import.meta.url);
  let create = (_options: object): unknown => undefined;
  const define = (_needs: [], factory: () => typeof create) => {
    create = factory();
  };
  Object.assign(globalThis, { define: Object.assign(define, { amd: true }) });
  try {
    await import(/* @vite-ignore */ /* webpackIgnore: true */ script.href);
    return await create({ locateFile: () => wasm.href });
  } catch (error) {
    draco = undefined;
    throw new TwinloopError(
      'ASSET_FETCH_FAILED',
      `the Draco decoder did not load from ${script} and ${wasm} (${error}).`,
    );
  }
}
