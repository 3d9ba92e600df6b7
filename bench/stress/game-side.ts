import { Engine } from '../../src/game-thread/core/engine.js';
import { loadTransport } from '../../src/game-thread/core/handoff/open-sender.js';
import { GameLoop } from '../../src/game-thread/core/loop/game-loop.js';
import { createRandom } from '../../src/game-thread/values/random.js';
import { now } from '../../src/shared/clock.js';
import { roundUp } from '../../src/shared/layout.js';
import { WORLD_DEFAULTS } from '../../src/shared/settings.js';
import { type Abuse, createStaller, createVitals, pick, type Random } from './abuse.js';
import type { Board } from './board.js';
import { holdsPattern } from './pattern.js';
import { Probe, type ProbeBook } from './probe.js';
import { Digest } from './probe-format.js';

const HEAP_LIMIT = 512;
const WRAP = 2 ** 32;
/** Of the ticks of a round with growth, the share that forces the heap to grow. */
const GROWTH_CHANCE = 1 / 8;
const ASSET_CHANCE = 1 / 8;

/** The production engine and loop, running a world of probes. Each round replays that world into a new renderer. */
export class GameSide {
  private readonly engine: Engine;
  private readonly loop: GameLoop;
  private readonly book: ProbeBook = { digest: new Digest(), lastSeed: 0, lastCommand: 0 };
  private readonly probes: Probe[] = [];
  private readonly ballast: number[] = [];
  private lastFeedback = 0;
  private random: Random = Math.random;
  private stall = () => {};

  constructor(
    private readonly board: Board,
    public abuse: Abuse,
  ) {
    const settings = { ...WORLD_DEFAULTS, heapLimit: HEAP_LIMIT };
    this.engine = new Engine({ settings, vitals: createVitals(abuse), notify() {} });
    this.engine.feedbackListeners.add((values) => this.checkFeedback(values));
    this.loop = new GameLoop(this.engine, (thrown) => board.fault('hangs', `the game threw ${thrown}`));
    const { heap, stages } = this.engine;
    // Freed memory is spoilt at once, so that a late read shows whether or not the block has been reused yet.
    const free = heap.free.bind(heap);
    heap.free = (pointer) => {
      heap.i32.fill(-1, pointer / 4, pointer / 4 + 16);
      free(pointer);
    };
    stages.tick.add(() => this.tick());
    board.enter(0, 0, now());
  }

  /** Starts a round with the renderer at the other end of `port`. */
  async begin(abuse: Abuse, seed: number, port: MessagePort): Promise<void> {
    const openSender = await loadTransport(this.engine);
    const { publisher, settings } = this.engine;
    const random = createRandom(seed);
    this.abuse = abuse;
    this.random = random;
    this.stall = createStaller(abuse.gameStallMs, abuse.spin, createRandom(seed + 1));
    this.book.lastCommand = this.lastFeedback = 0;
    settings.commandBudget = abuse.commandBudget;
    const beforeWrap = (count: number, gap: number) => roundUp(count + gap + 1, WRAP) - Math.ceil(random() * gap);
    const sender = openSender(port, {
      commandBlockBytes: abuse.commandBlockBytes,
      publication: abuse.wrap ? beforeWrap(publisher.publication, 100) : publisher.publication,
      commandCursor: abuse.wrap ? beforeWrap(0, 10_000) : 0,
    });
    this.loop.connect(sender).catch(() => {});
    this.loop.setTimeScale(abuse.tickRate / settings.tickRate);
    this.loop.setPaused(false);
  }

  /** Stops the ticks, and resolves with the last one when the renderer has acknowledged it. */
  async end(): Promise<number> {
    this.loop.setPaused(true);
    await this.loop.fence();
    for (const pointer of this.ballast.splice(0)) this.engine.heap.free(pointer);
    return this.engine.publisher.tick;
  }

  dispose(): void {
    this.loop.dispose();
    this.engine.publisher.sender.dispose();
  }

  private checkFeedback({ buffer, byteOffset, byteLength }: Float64Array): void {
    const words = new Int32Array(buffer, byteOffset, byteLength / 4);
    if (!holdsPattern(words, 0, byteLength, words[0])) this.board.fault('torn', 'feedback is not as it was written.');
    if (words[0] <= this.lastFeedback) this.board.fault('reordered', `feedback ${words[0]} came late.`);
    this.lastFeedback = words[0];
  }

  private tick(): void {
    const { board, abuse, probes, random } = this;
    const { heap, publisher, components } = this.engine;
    if (abuse.lockstep) {
      board.signal('published', publisher.tick);
      board.awaitSignal('taking', publisher.tick - 1);
    }
    if (abuse.growth && random() < GROWTH_CHANCE && heap.u8.length < heap.limitBytes / 2) {
      this.ballast.push(heap.allocate(heap.u8.length - heap.usedBytes + 1, 'ballast'));
    }
    const survivors = Math.max(abuse.population - this.upTo(abuse.replacements), 0);
    while (probes.length > survivors) components.remove(probes.splice(this.upTo(probes.length - 1), 1)[0]);
    while (probes.length < abuse.population) {
      const probe = new Probe(this.book);
      components.add(probe);
      probes.push(probe);
    }
    for (let left = this.upTo(abuse.writes); left > 0; left--) {
      pick(random, probes).writeRecords(this.size(abuse.payloadBytes));
    }
    this.stall();
    for (let left = this.upTo(abuse.commands); left > 0; left--) {
      if (random() < ASSET_CHANCE) pick(random, probes).replaceAsset(this.size(abuse.payloadBytes));
      else pick(random, probes).addNote(this.size(abuse.commandBytes));
    }
    board.raise('heapUsedBytes', heap.usedBytes);
    board.raise('backlogBytes', publisher.sender.backlogBytes);
    board.raise('components', probes.length);
    board.enter(publisher.tick, this.book.digest.value, now());
  }

  private upTo(most: number): number {
    return Math.floor(this.random() * (most + 1));
  }

  /** Whole words. Some draws overshoot, so that the largest size itself is common. */
  private size(mostBytes: number): number {
    return Math.min(4 * Math.floor((mostBytes / 2) ** this.random()), roundUp(mostBytes, 4));
  }
}
