/** A set of keys or buttons as one tick sees it. A tap that is shorter than a tick is both pressed and released. */
export abstract class Buttons<Name> {
  /** @internal */
  protected readonly latched = newState<Name>();
  /** @internal */
  protected readonly incoming = newState<Name>();
  /** @internal What the last tick saw held. The next one sees it released, even if that happened during a pause. */
  heldInTick: ReadonlySet<Name> = this.latched.held;

  /** Whether it was down when this tick began. */
  held(name: Name): boolean {
    return this.latched.held.has(this.check(name));
  }

  /** Whether it went down since the last tick. */
  pressed(name: Name): boolean {
    return this.latched.pressed.has(this.check(name));
  }

  /** How many times it went down since the last tick. */
  presses(name: Name): number {
    return this.latched.pressed.get(this.check(name)) ?? 0;
  }

  /** Whether it went up since the last tick. */
  released(name: Name): boolean {
    return this.latched.released.has(this.check(name));
  }

  /** @internal */
  set(name: Name, down: boolean): void {
    const { held, pressed, released } = this.incoming;
    if (held.has(name) === down) return;
    if (down) {
      held.add(name);
      pressed.set(name, (pressed.get(name) ?? 0) + 1);
    } else {
      held.delete(name);
      released.add(name);
    }
  }

  /** @internal */
  releaseAll(): void {
    for (const name of this.incoming.held) this.set(name, false);
  }

  /** @internal */
  latch(paused: boolean): void {
    const { latched, incoming, heldInTick } = this;
    if (latched.pressed.size + latched.released.size + incoming.pressed.size + incoming.released.size > 0) {
      Object.assign(latched, { ...incoming, held: new Set(incoming.held) });
      Object.assign(incoming, { pressed: new Map(), released: new Set() });
    }
    if (paused || heldInTick === latched.held) return;
    for (const name of heldInTick) if (!latched.held.has(name)) latched.released.add(name);
    this.heldInTick = latched.held;
  }

  /** @internal Refuses a name that no button has, which would otherwise never be down. */
  protected abstract check(name: Name): Name;
}

function newState<Name>() {
  return { held: new Set<Name>(), pressed: new Map<Name, number>(), released: new Set<Name>() };
}
