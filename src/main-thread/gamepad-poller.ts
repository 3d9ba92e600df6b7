import type { InputEvent } from '../shared/input.js';

/**
 * Gamepads have no events for their buttons, so they are polled: each frame, but only while one is connected.
 * Returns a function that sends all of them afresh, for those that the page knew before the game could listen.
 */
export function pollGamepads(send: (event: InputEvent) => void, signal: AbortSignal): () => void {
  /** What was last sent of each, to send only changes. */
  const sent = new Map<number, string>();
  let request = 0;

  const poll = () => {
    cancelAnimationFrame(request);
    const gamepads = connectedGamepads();
    for (const index of sent.keys()) {
      if (gamepads.some((gamepad) => gamepad.index === index)) continue;
      sent.delete(index);
      send({ type: 'gamepadGone', index });
    }
    for (const { index, id, axes, buttons } of gamepads) {
      const values = buttons.map(({ value }) => value);
      const state = `${values};${axes}`;
      if (state !== sent.get(index)) send({ type: 'gamepad', index, id, buttons: values, axes: [...axes] });
      sent.set(index, state);
    }
    if (gamepads.length > 0) request = requestAnimationFrame(poll);
  };

  const resend = () => {
    for (const index of sent.keys()) sent.set(index, '');
    poll();
  };

  addEventListener('gamepadconnected', poll, { signal });
  // A blur released everything in the game, so what is still held must be said again.
  addEventListener('focus', () => sent.size > 0 && resend(), { signal });
  signal.addEventListener('abort', () => cancelAnimationFrame(request));
  return resend;
}

function connectedGamepads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((gamepad) => gamepad !== null);
  } catch {
    // An insecure page has no such function, and a permissions policy may forbid it.
    return [];
  }
}
