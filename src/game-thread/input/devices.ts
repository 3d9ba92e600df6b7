/** Every touch has a new id, so a paused world would gather them without end. */
const MAX_DEVICES = 64;

interface Device {
  gone: boolean;
  releaseAll(): void;
  latch(): void;
}

/** The pointers or gamepads that are present. One that leaves is listed for one more tick, which sees its release. */
export class Devices<Kind extends Device> {
  latched: readonly Kind[] = [];
  private readonly incoming = new Map<number, Kind>();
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

  latch(): void {
    if (this.changed) {
      this.latched = [...this.incoming.values()];
      this.forgetGone();
      this.changed = this.incoming.size < this.latched.length;
    }
    for (const device of this.latched) device.latch();
  }

  private admit(id: number, device: Kind): Kind {
    if (this.incoming.size >= MAX_DEVICES) this.forgetGone();
    this.incoming.set(id, device);
    this.changed = true;
    return device;
  }

  private forgetGone(): void {
    for (const [id, { gone }] of this.incoming) if (gone) this.incoming.delete(id);
  }
}
