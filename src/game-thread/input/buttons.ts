/** A set of keys or buttons as one tick sees it. A tap that is shorter than a tick is both pressed and released. */
export abstract class Buttons<Name> {
  /** @internal */
  protected readonly latched = newState<Name>();
  /** @internal */
  protected readonly incoming = newState<Name>();

  /** Whether it was down when this tick began. */
  held(name: Name): boolean {
    return this.latched.held.has(this.check(name));
  }

  /** Whether it went down since the last tick. */
  pressed(name: Name): boolean {
    return this.latched.pressed.has(this.check(name));
  }

  /** Whether it went up since the last tick. */
  released(name: Name): boolean {
    return this.latched.released.has(this.check(name));
  }

  /** @internal */
  set(name: Name, down: boolean): void {
    const { held, pressed, released } = this.incoming;
    if (held.has(name) === down) return;
    if (down) held.add(name);
    else held.delete(name);
    (down ? pressed : released).add(name);
  }

  /** @internal */
  releaseAll(): void {
    for (const name of this.incoming.held) this.set(name, false);
  }

  /** @internal */
  latch(): void {
    const { latched, incoming } = this;
    if (latched.pressed.size + latched.released.size + incoming.pressed.size + incoming.released.size === 0) return;
    Object.assign(latched, { ...incoming, held: new Set(incoming.held) });
    Object.assign(incoming, { pressed: new Set(), released: new Set() });
  }

  /** @internal Refuses a name that no button has, which would otherwise never be down. */
  protected abstract check(name: Name): Name;
}

function newState<Name>() {
  return { held: new Set<Name>(), pressed: new Set<Name>(), released: new Set<Name>() };
}
