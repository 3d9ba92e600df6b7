import type { Texture, WebGLRenderer } from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { splice } from './shaders/splice.js';

const FAILED =
  "three's KTX2 transcoder did not start. Under a Content Security Policy it needs blob: in worker-src and " +
  "'unsafe-eval' in script-src";
const REPORT_REJECTIONS = "addEventListener('unhandledrejection', ({ reason }) => reportError(reason));";

/** three's loader does not notice a worker that was refused or has failed, and would wait for ever. */
function createTranscoder(renderer: WebGLRenderer) {
  const loader = new KTX2Loader().detectSupport(renderer);
  const { workerPool: pool, init } = loader;
  const failure = new Promise<never>((_, reject) => {
    const onError = (event: ErrorEvent) => {
      event.preventDefault();
      reject(FAILED);
    };
    pool.setWorkerCreator = (create) => {
      pool.workerCreator = () => Object.assign(create(), { onerror: onError });
    };
  });
  let starting: Promise<void> | undefined;
  loader.init = () => (starting ??= withReportedRejections(() => init.call(loader)));
  return { loader, failure, jobs: 0 };
}

/** A transcoder that cannot start only rejects a promise in its worker, whose script three makes during `init`. */
async function withReportedRejections(init: () => Promise<void>): Promise<void> {
  const { BasisWorker: script } = KTX2Loader as unknown as { BasisWorker: () => void };
  const source = Function.prototype.toString.call(script);
  script.toString = () => splice(source, '{', `{${REPORT_REJECTIONS}`);
  await init().finally(() => Reflect.deleteProperty(script, 'toString'));
}

/** One, with its pool of workers, lives while any image is being transcoded. */
let current: ReturnType<typeof createTranscoder> | undefined;

/** It gives up when `stalled` rejects. */
export async function decodeKtx2(
  bytes: Uint8Array<ArrayBuffer>,
  renderer: WebGLRenderer,
  stalled: Promise<never>,
): Promise<Texture> {
  current ??= createTranscoder(renderer);
  const transcoder = current;
  const { loader, failure } = transcoder;
  transcoder.jobs++;
  try {
    return await Promise.race([
      failure,
      stalled,
      new Promise<Texture>((resolve, reject) => loader.parse(bytes.buffer, resolve, reject)),
    ]);
  } finally {
    if (--transcoder.jobs === 0) {
      loader.dispose();
      current = undefined;
    }
  }
}
