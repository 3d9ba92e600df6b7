import type { ModelData } from '../../../shared/assets/model-data.js';
import { makeLevels } from './make-levels.js';

addEventListener('message', async ({ data: [model, blends] }: MessageEvent<[ModelData, boolean[]]>) => {
  try {
    const levels = await makeLevels(model, blends);
    const arrays = levels.primitives.flatMap((made) =>
      made ? [made.primitive.index, ...Object.values(made.primitive.attributes)] : [],
    );
    // A small buffer is cloned: browsers take long over a long list of transfers.
    postMessage(levels, { transfer: arrays.flatMap(({ buffer }) => (buffer.byteLength < 2 ** 14 ? [] : [buffer])) });
  } catch (thrown) {
    postMessage(String(thrown));
  }
});
