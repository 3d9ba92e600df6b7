/** Every touch has a new id, so a paused world would gather them without end. */
const MAX_DEVICES = 64;

interface Device {
  gone: boolean;
  heldInTick: ReadonlySet<unknown>;
  releaseAll(): void;
  latch(paused: boolean): void;
}

/** The pointers or gamepads that are present. One that leaves is listed for one more tick, which sees its release. */
export class Devices<Kind extends Device> {
  latched: readonly Kind[] = [];
  private readonly incoming = new Map<number, Kind>();
  /** Those that left during a pause, and whose release the next tick must still see. */
  private readonly departed: Kind[] = [];
  private changed = false;

  get(id: number, create: () => Kind): Kind {
    const device = this.incoming.get(id) ?? this.admit(id, create());
    device.gone = false;
    return device;
  }

  leave(id: number): void {
    const device = this.incoming.get(id);
    device?.releaseAll();
    if (device) device.gone = this.changed = true;
  }

  releaseAll(): void {
    for (const device of this.incoming.values()) device.releaseAll();
  }

  latch(paused: boolean): void {
    const { departed, incoming } = this;
    const changed = this.changed || (!paused && departed.length > 0);
    if (changed) this.latched = [...(paused ? [] : departed.splice(0)), ...incoming.values()];
    for (const device of this.latched) device.latch(paused);
    if (!changed) return;
    this.forgetGone();
    this.changed = incoming.size < this.latched.length;
  }

  private admit(id: number, device: Kind): Kind {
    if (this.incoming.size >= MAX_DEVICES) this.forgetGone();
    this.incoming.set(id, device);
    this.changed = true;
    return device;
  }

  private forgetGone(): void {
    for (const [id, device] of this.incoming) {
      if (!device.gone) continue;
      this.incoming.delete(id);
      if (device.heldInTick.size > 0) this.departed.push(device);
    }
  }
}
