import type { InputForwarder } from '../input-forwarder.js';

/** What a browser derives from a press, some of it after the release. */
const ECHOES = ['mousedown', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'] as const;
/** What it derives from a tap, unless the touch was prevented. */
const TAP_ECHOES = ['mousedown', 'mouseup', 'click'];
/** A finger that lifts within this many CSS pixels has tapped. */
const TAP_DISTANCE = 10;
/** How many presses can wait for the game's answer. It gives none for those that it keeps. */
const KEPT_PRESSES = 16;

interface Press {
  readonly down: PointerEvent;
  /** What the host has missed of it, but for moves and touch events. */
  readonly missed: MouseEvent[];
  ended: boolean;
  declined: boolean;
}

/**
 * Keeps a press on a panel, and all that follows from it, from a host's handlers on the canvas and its ancestors. The
 * capture phase comes before them all, and the forwarder, which listens there too, has had the event by then.
 * Returns a function that gives a press to the host after all, also one that has ended.
 */
export function guardHost(
  input: InputForwarder,
  isOnPanel: (event: PointerEvent) => boolean,
): (pointerId: number, time: number | undefined) => void {
  const { element, signal } = input;
  const presses: Press[] = [];
  const held = new Map<number, Press>();
  const takenTouches = new Set<number>();
  /** The newest press, if it was on a panel. */
  let last: Press | undefined;

  const isKept = (press: Press | undefined): press is Press => press?.declined === false;
  const withhold = (press: Press | undefined, event: MouseEvent) => {
    if (isKept(press)) press.missed.push(event);
    return isKept(press);
  };
  const replay = ({ down, missed, ended }: Press) => {
    input.replaying = true;
    for (const event of missed.splice(0)) {
      // A host's controls would capture the pointer, which throws for a finger or a pen that has left.
      if (ended && down.pointerType !== 'mouse' && event.type.startsWith('pointer')) continue;
      down.target?.dispatchEvent(new (event.constructor as typeof MouseEvent)(event.type, event));
    }
    input.replaying = false;
  };

  const guard = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    keeps: (event: HTMLElementEventMap[Type]) => boolean,
  ) => {
    const listener = (event: HTMLElementEventMap[Type]) => {
      if (input.replaying || !keeps(event)) return;
      event.stopImmediatePropagation();
      // Or the page would scroll under the finger, or open its menu.
      if (event.cancelable && (type === 'touchstart' || type === 'contextmenu')) event.preventDefault();
    };
    element.addEventListener(type, listener, { signal, capture: true, passive: false });
  };

  guard('pointerdown', (down) => {
    held.delete(down.pointerId);
    last = isOnPanel(down) ? { down, missed: [down], ended: false, declined: false } : undefined;
    if (!last) return false;
    held.set(down.pointerId, last);
    if (presses.push(last) > KEPT_PRESSES) presses.shift();
    // So that the whole drag comes through this element, wherever it goes.
    if (down.isTrusted && !document.pointerLockElement) element.setPointerCapture(down.pointerId);
    return true;
  });
  guard('pointermove', ({ pointerId, buttons }) => buttons !== 0 && isKept(held.get(pointerId)));
  guard('mousemove', ({ buttons }) => buttons !== 0 && isKept(last) && held.size > 0);
  for (const type of ['pointerup', 'pointercancel'] as const) {
    guard(type, (event) => {
      const press = held.get(event.pointerId);
      if (!press) return false;
      held.delete(event.pointerId);
      press.ended = true;
      if (isTap(press.down, event)) {
        press.missed.push(...TAP_ECHOES.map((echo) => new MouseEvent(echo, event)));
        // They follow the release, which is still on its way to the host.
        if (press.declined) setTimeout(replay, 0, press);
      }
      return withhold(press, event);
    });
  }
  for (const type of ECHOES) guard(type, (event) => withhold(last, event));

  // Touches have ids of their own. Each starts right after its pointer goes down.
  guard('touchstart', ({ changedTouches }) => {
    if (last) for (const touch of Array.from(changedTouches)) takenTouches.add(touch.identifier);
    return last !== undefined;
  });
  for (const type of ['touchmove', 'touchend', 'touchcancel'] as const) {
    guard(type, ({ changedTouches }) => {
      const ids = Array.from(changedTouches, (touch) => touch.identifier);
      const allTaken = ids.every((id) => takenTouches.has(id));
      if (type !== 'touchmove') for (const id of ids) takenTouches.delete(id);
      return allTaken;
    });
  }

  return (pointerId, time) => {
    const press = presses.find(
      ({ down, declined }) => !declined && down.pointerId === pointerId && down.timeStamp === time,
    );
    if (!press) return;
    press.declined = true;
    replay(press);
  };
}

function isTap(down: PointerEvent, { type, pointerType, clientX, clientY }: PointerEvent): boolean {
  const distance = Math.hypot(clientX - down.clientX, clientY - down.clientY);
  return type === 'pointerup' && pointerType === 'touch' && distance < TAP_DISTANCE;
}
