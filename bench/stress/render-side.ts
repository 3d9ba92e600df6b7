import { Alarm } from '../../src/game-thread/core/loop/alarm.js';
import { createRandom } from '../../src/game-thread/values/random.js';
import { WorldMirror } from '../../src/render-thread/core/world-mirror.js';
import { now } from '../../src/shared/clock.js';
import type { Receiver } from '../../src/shared/handoff/transport.js';
import { Tracer } from '../../src/shared/trace.js';
import { Vitals } from '../../src/shared/vitals.js';
import { type Abuse, createStaller } from './abuse.js';
import type { Board } from './board.js';
import { writePattern } from './pattern.js';
import { PROBE_PROXY } from './probe-format.js';
import { Inspection, ProbeProxy } from './probe-proxy.js';

/** Unthrottled frames run back to back for this long before the event loop gets a turn. */
const SLICE_MS = 5;
const FEEDBACK_DOUBLES = 32;

/** The production receiver and mirror for one round, with checks in place of a GPU. */
export class RenderSide {
  private readonly mirror: WorldMirror<object>;
  private readonly inspection: Inspection;
  private readonly stall: () => void;
  private readonly alarm = new Alarm(() => this.turn());
  private shownTick: number | undefined;
  private signalled = 0;
  private readonly feedback = new Float64Array(FEEDBACK_DOUBLES);
  private readonly feedbackWords = new Int32Array(this.feedback.buffer);

  constructor(
    private readonly board: Board,
    private readonly receiver: Receiver,
    private readonly abuse: Abuse,
    seed: number,
  ) {
    this.inspection = new Inspection(receiver.heap, board);
    this.stall = createStaller(abuse.renderStallMs, abuse.spin, createRandom(seed + 2));
    this.mirror = new WorldMirror({
      receiver,
      registry: { [PROBE_PROXY]: (_context, notes, id) => new ProbeProxy(this.inspection, notes, id) },
      host: {},
      vitals: new Vitals(),
      tracer: new Tracer(),
      notify: (notice) => board.fault('torn', JSON.stringify(notice)),
    });
    this.alarm.set(0);
  }

  end(lastTick: number): void {
    this.alarm.dispose();
    if (this.shownTick !== lastTick) this.board.fault('lost', `tick ${lastTick} was fenced and never shown.`);
    this.mirror.dispose();
    this.receiver.dispose();
  }

  private turn(): void {
    const { frameRate, transport } = this.abuse;
    const start = now();
    try {
      // A packet arrives only when the event loop has a turn.
      do this.runFrame();
      while (transport === 'shared' && frameRate === Infinity && now() - start < SLICE_MS);
      if (transport === 'copy' && frameRate === Infinity) this.receiver.whenFresh().then(() => this.alarm.set(0));
      else this.alarm.set(1000 / frameRate - (now() - start));
    } catch (thrown) {
      this.board.fault('torn', `the mirror threw ${thrown}`);
    }
  }

  private runFrame(): void {
    const { board, mirror } = this;
    if (this.abuse.lockstep) {
      this.signalled = board.awaitSignal('published', this.signalled);
      board.signal('taking', this.signalled);
    }
    if (!mirror.receive()) return;
    const time = now();
    this.checkTick(mirror.frame.tick, time);
    // With a snapshot in hand, which must stay whole however long the draw takes.
    this.stall();
    mirror.update(time);
    mirror.acknowledge();
    writePattern(this.feedbackWords, 0, FEEDBACK_DOUBLES * 8, this.feedbackWords[0] + 1);
    this.receiver.sendFeedback(this.feedback);
  }

  private checkTick(tick: number, time: number): void {
    const { board, shownTick = tick } = this;
    this.shownTick = tick;
    board.add('handoffs', 1);
    if (tick < shownTick) board.fault('reordered', `tick ${tick} was shown after ${shownTick}.`);
    const digest = board.digestAt(tick);
    if (digest === undefined) return;
    board.add('compared', 1);
    if (digest !== this.inspection.digest.value) board.fault('torn', `the proxies are not the world of tick ${tick}.`);
    if (tick <= shownTick) return;
    board.add('skipped', tick - shownTick - 1);
    board.recordLatency(tick, time);
  }
}
