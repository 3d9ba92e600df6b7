import { Component } from '../../../src/game-thread/core/component.js';
import type { Engine } from '../../../src/game-thread/core/engine.js';
import { wordsIn } from './payload.js';
import { PARCEL_PROXY } from './ring-signals.js';

class Parcel extends Component {
  readonly proxy = PARCEL_PROXY;
}

/** A component whose channel carries the payload. */
export function createParcel(engine: Engine, bytes: number) {
  const channel = engine.components.add(new Parcel()).openChannel('a parcel');
  const length = wordsIn(bytes);
  return {
    open() {
      engine.settle();
      const first = channel.begin(length * 4) / 4;
      return engine.heap.i32.subarray(first, first + length);
    },
    publish() {
      channel.commit(length * 4);
      engine.publish();
    },
  };
}
