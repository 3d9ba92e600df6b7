import { now } from './clock.js';

/** A stage of a tick or a frame, in milliseconds on the shared clock. */
export interface Span {
  name: string;
  start: number;
  end: number;
  /** The publication that the stage sent, took or acknowledged. */
  publication?: number;
}

/** Past this many spans on one thread, a trace keeps what it has, and ends with one that says so. */
const MAX_SPANS = 500_000;

/** Records one thread's stages while a trace runs, and reads no clock otherwise. */
export class Tracer {
  private spans: Span[] | undefined;

  get isRunning(): boolean {
    return this.spans !== undefined;
  }

  /** The time to pass to `end`. */
  begin(): number {
    return this.spans ? now() : 0;
  }

  end(name: string, start: number, publication?: number): void {
    if (this.spans && start !== 0) this.add({ name, start, end: now(), publication });
  }

  add(span: Span): void {
    const { spans } = this;
    if (spans && spans.length <= MAX_SPANS)
      spans.push(spans.length < MAX_SPANS ? span : { ...span, name: 'trace full' });
  }

  start(): void {
    this.spans = [];
  }

  stop(): Span[] {
    const spans = this.spans ?? [];
    this.spans = undefined;
    return spans;
  }
}
