import { COMMAND_BLOCK_BYTES, CommandWriter } from '../../../shared/handoff/command-ring.js';
import type { Sender, Stamp } from '../../../shared/handoff/transport.js';
import type { Heap } from '../../../shared/heap.js';

/**
 * The sender of a world with no renderer. It drops commands and acknowledges each publication at once. Its ring is a
 * real one, which keeps the room for a renderer's.
 */
export class LocalSender implements Sender {
  acknowledged = 0;
  readonly backlogBytes = 0;
  readonly commands: CommandWriter;

  constructor(heap: Heap) {
    this.commands = new CommandWriter(heap, COMMAND_BLOCK_BYTES, 0);
  }

  reclaim(): void {}

  publish({ publication }: Stamp): void {
    const { commands } = this;
    commands.reclaim(commands.cursor);
    commands.endFrame();
    commands.reclaim(commands.cursor);
    this.acknowledged = publication;
  }

  mayRead(first: number, end: number): boolean {
    return this.acknowledged >= first && this.acknowledged < end;
  }

  async whenAcknowledgedPast(): Promise<void> {}

  takeFeedback(): undefined {}

  dispose(): void {
    this.commands.dispose();
  }
}
