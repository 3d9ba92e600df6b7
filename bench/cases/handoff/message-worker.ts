import { holdsPayload } from './payload.js';

let held: ArrayBuffer;

// A buffer is kept and acknowledged. A request to check it is answered with the buffer, or with null if it is wrong.
self.onmessage = ({ data }: MessageEvent<ArrayBuffer | [bytes: number, number: number]>) => {
  if (data instanceof ArrayBuffer) {
    held = data;
    postMessage(0);
  } else {
    postMessage(holdsPayload(new Int32Array(held), ...data) ? held : null, { transfer: [held] });
  }
};
