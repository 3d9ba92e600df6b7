import { defineGame } from 'twinloop/game';

const STATES = ['pressed', 'held', 'released'];
const statesOf = (buttons, names) =>
  names.flatMap((name) => STATES.filter((state) => buttons[state](name)).map((state) => `${name} ${state}`));

export default defineGame(({ input, viewport }) => ({
  viewport: () => viewport,
  keys: () => statesOf(input.keys, ['KeyW']),
  pointers: () => input.pointers.map((pointer) => ({ ...pointer, states: statesOf(pointer, ['left', 'right']) })),
  wheel: () => input.wheel,
  gamepads: () => input.gamepads.map((pad) => ({ ...pad.leftStick, states: statesOf(pad, ['south']) })),
  locked: () => input.pointerLocked,
  lock: () => input.lockPointer(),
  unlock: () => input.unlockPointer(),
}));
