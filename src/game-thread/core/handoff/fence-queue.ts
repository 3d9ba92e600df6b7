/** Work that waits for the renderer to acknowledge a publication, in order. */
export class FenceQueue {
  private readonly batches: { publication: number; actions: (() => void)[] }[] = [];

  after(publication: number, action: () => void): void {
    const last = this.batches.at(-1);
    if (last?.publication === publication) last.actions.push(action);
    else this.batches.push({ publication, actions: [action] });
  }

  /** Makes everything that waits now wait for `publication`. */
  postpone(publication: number): void {
    for (const batch of this.batches) batch.publication = publication;
  }

  settle(acknowledged: number): void {
    let count = 0;
    while (count < this.batches.length && this.batches[count].publication <= acknowledged) count++;
    if (count === 0) return;
    for (const { actions } of this.batches.splice(0, count)) for (const action of actions) action();
  }
}
