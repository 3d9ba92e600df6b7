import { fromReport, TwinloopError } from '../shared/errors.js';
import type { InputEvent } from '../shared/input.js';
import type { GameControl, Notice, WorkerStart } from '../shared/protocol.js';
import { transfer } from '../shared/transfer.js';
import { mergeReport, readStats, type Side, type Stats, type Vitals } from '../shared/vitals.js';
import { answers } from './answers.js';
import { Deadline } from './deadline.js';
import { EventHub } from './event-hub.js';
import type { CheckedOptions } from './mount-options.js';
import type { Presenter, RendererClient } from './presenter.js';
import { RendererSlot } from './renderer-slot.js';
import { createVitals } from './transport.js';
import { unlessAborted } from './unless-aborted.js';
import { WorkerClient } from './worker-client.js';

/** How long `stats` waits for copied figures. A busy worker's last ones come by way of the other. */
const STATS_WAIT_MS = 50;
/** How long a worker whose copied heartbeat has stopped gets to answer the page. */
const DOUBT_MS = 500;
/** How long calls wait for a game worker that has hung, and how long a compile may block the renderer. */
const GIVE_UP_MS = 60_000;

type RendererOf<Kind extends Presenter> = ReturnType<Kind['createRenderer']>;

/** Starts the game worker and each renderer, hears what they report, and ends everything when it must. */
export class Supervisor<Kind extends Presenter = Presenter> {
  readonly hub: EventHub;
  readonly vitals: Vitals;
  game!: WorkerClient<GameControl>;
  private readonly ended = new AbortController();
  /** Aborted, with the reason, when the app has ended. */
  readonly signal = this.ended.signal;
  readonly renderers = new RendererSlot<RendererOf<Kind>>(this.signal);
  readonly presenter: Kind;
  private readonly deadline: Deadline;
  private readonly unanswered: Deadline;
  private started = false;
  private setUpDone = false;
  private compiling = false;

  constructor(
    private readonly options: Omit<CheckedOptions, 'render'>,
    openPresenter: (owner: Supervisor) => Kind,
  ) {
    this.vitals = createVitals(options.transport);
    this.hub = new EventHub(options.on);
    this.presenter = openPresenter(this);
    this.deadline = new Deadline(options.startTimeout, () => this.onDeadline());
    this.unanswered = new Deadline(options.hangTimeout, () => this.onUnanswered());
    options.signal?.addEventListener('abort', () => this.dispose(), { signal: this.signal });
  }

  /** Resolves when the set-up has been drawn. If it rejects, nothing is left behind. */
  async start(): Promise<void> {
    const { settings, data, paused, game } = this.options;
    try {
      if (this.options.signal?.aborted) throw disposedError();
      this.game = new WorkerClient('game', game, {
        notice: (notice) => this.onGameNotice(notice),
        died: (error) => this.fail(error),
        calls: (waits) => (waits && this.started ? this.unanswered.restart() : this.unanswered.cancel()),
      });
      const gameStarted = this.game
        .measureClockShift()
        .then((shift) =>
          this.game.call('start', { ...this.workerStart(shift), settings, paused, feedback: this.presenter.hostView }),
        );
      const connected = this.startRenderer(gameStarted);
      const setUp = gameStarted.then(async () => {
        await this.game.call('setUp', data);
        this.setUpDone = true;
        this.deadline.extend();
      });
      await Promise.all([connected, setUp]);
      await this.game.call('fence');
      await unlessAborted(this.presenter.inputReady, this.signal);
      await this.startWatching();
      await this.game.call('run');
    } catch (thrown) {
      this.end(thrown as TwinloopError);
      throw this.signal.reason;
    }
    this.started = true;
    this.deadline.cancel();
    setTimeout(() => this.hub.start());
  }

  dispose(): void {
    this.end(disposedError());
  }

  async stats(): Promise<Stats> {
    const { vitals, game, renderer } = this;
    this.signal.throwIfAborted();
    if (vitals.transport === 'copy') await Promise.all([game, renderer].map((one) => answers(one, STATS_WAIT_MS)));
    return readStats(vitals);
  }

  /** Says that the presenter's `viewport` or `hidden` may have changed. */
  sendView(): void {
    const { viewport, hidden } = this.presenter;
    for (const worker of [this.game, this.renderer]) worker?.signal({ twinloop: 'view', viewport, hidden });
  }

  setPaused(paused: boolean): Promise<void> {
    this.presenter.input?.flushKey();
    return this.game.call('setPaused', paused);
  }

  sendInput(event: InputEvent): void {
    this.game.signal({ twinloop: 'input', event });
  }

  /** Rebuilds every proxy in a new renderer. It does not count as a failure. */
  replaceRenderer(): void {
    if (!this.renderer || this.signal.aborted) return;
    this.renderer.terminate(new TwinloopError('RENDERER_FAILED', 'the renderer was replaced.'));
    this.restartRenderer();
  }

  private get renderer(): RendererClient | undefined {
    return this.renderers.current;
  }

  private workerStart(clockShift: number): WorkerStart {
    return {
      clockShift,
      vitals: this.vitals.buffer,
      viewport: this.presenter.viewport,
      baseUrl: this.presenter.baseUrl,
      renderSettings: this.options.renderSettings,
    };
  }

  /** Resolves when the new renderer has drawn the world. */
  private async startRenderer(gameStarted?: Promise<void>): Promise<void> {
    const renderer = this.presenter.createRenderer({
      notice: (notice) => this.onRenderNotice(notice),
      died: (error) => this.onRendererFailed(error),
    });
    this.compiling = false;
    this.renderers.set(renderer as RendererOf<Kind>);
    this.deadline.restart();
    const { port1, port2: port } = new MessageChannel();
    const drawing = renderer.start((shift) => this.workerStart(shift), port);
    const connected = Promise.resolve(gameStarted).then(() => {
      this.sendView();
      return this.game.call('connect', transfer(port1, [port1]));
    });
    await Promise.all([drawing, connected]);
  }

  /** Has each worker watch the other, now that the renderer draws. */
  private async startWatching(): Promise<void> {
    const { renderer, game } = this;
    this.renderers.markDrawing();
    const { hangTimeout, renderSettings } = this.options;
    // A host's thread is the host's to block.
    const gameWatches = renderSettings.attached ? undefined : game.call('watch', hangTimeout);
    await Promise.all([gameWatches, renderer?.call('watch', hangTimeout), renderer?.finishLoading?.()]);
  }

  private onGameNotice(notice: Notice): void {
    // A message may overtake the timer that opens the hub, by a second in a hidden tab.
    if (this.started) this.hub.start();
    if (notice.twinloop === 'events') this.hub.emit(notice.events);
    else if (notice.twinloop === 'inputRequest') this.presenter.onInputRequest(notice.request);
    else if (notice.twinloop === 'progress' && !this.started) this.deadline.restart();
    else if (notice.twinloop === 'peerHung') this.onHung('render');
    else this.onNotice(notice);
  }

  private onRenderNotice(notice: Notice): void {
    if (notice.twinloop === 'crashed') this.onRendererFailed(fromReport(notice.report));
    else if (notice.twinloop === 'peerHung') this.onHung('game');
    else if (notice.twinloop === 'compiling') {
      this.compiling = notice.busy;
      this.deadline.extend();
    } else this.onNotice(notice);
  }

  private onNotice(notice: Notice): void {
    if (notice.twinloop === 'vitals') mergeReport(this.vitals, notice.report);
    else if (notice.twinloop === 'fatal') this.fail(fromReport(notice.report));
    else if (notice.twinloop === 'error' && !this.started) this.end(fromReport(notice.report));
    else if (notice.twinloop === 'error' || notice.twinloop === 'problem') this.hub.error(fromReport(notice.report));
  }

  private async onHung(side: Side): Promise<void> {
    const { game, renderer, vitals } = this;
    const compiling = side === 'render' && this.compiling;
    // Some browsers hold up messages between workers while the page is blocked, and copied heartbeats with them.
    const inDoubt = compiling || vitals.transport === 'copy';
    if (inDoubt && (await answers(side === 'game' ? game : renderer, compiling ? GIVE_UP_MS : DOUBT_MS))) {
      // The next compile may begin before the next heartbeat, and a hang is reported only once.
      if (compiling) game.call('watch', this.options.hangTimeout).catch(() => {});
      return;
    }
    const error = hungError(side, this.options.hangTimeout);
    if (side === 'game') this.hub.error(error);
    else if (renderer === this.renderer && this.renderers.drawing) this.onRendererFailed(error);
  }

  /** Workers that hang together cannot tell of each other, so the page asks both when a call has waited that long. */
  private async onUnanswered(): Promise<void> {
    const { game, renderer, options } = this;
    const asked = await Promise.all([game, renderer].map((one) => answers(one, options.hangTimeout * 1000)));
    if (!asked.includes(true)) for (const side of ['game', 'render'] as const) this.onHung(side);
    const [gameAnswered] = asked;
    if (gameAnswered || (await answers(game, GIVE_UP_MS))) return;
    game.rejectCalls(hungError('game', options.hangTimeout + GIVE_UP_MS / 1000));
  }

  private onDeadline(): void {
    const limit = `within ${this.options.startTimeout} s. If it needs longer, raise startTimeout in mount().`;
    const greeted = this.game.greeted && this.renderer?.greeted;
    const hint = greeted ? '' : ' A top-level await before that call may have thrown, which WebKit does not report.';
    this.onRendererFailed(new TwinloopError('START_TIMEOUT', `${this.missingStep()} ${limit}${hint}`));
  }

  private missingStep(): string {
    if (!this.game.greeted) return 'the game worker did not call defineGame()';
    if (!this.renderer?.greeted) return 'the render worker did not call defineRenderer()';
    if (!this.setUpDone) return "the game's set-up did not finish";
    return this.renderers.drawing ? 'a worker did not return to its event loop' : 'the world was not drawn';
  }

  private onRendererFailed(cause: TwinloopError): void {
    if (!this.started) this.end(cause);
    if (this.signal.aborted || !this.renderer) return;
    this.deadline.cancel();
    const lastError = this.renderers.fail(cause, () => this.restartRenderer());
    if (lastError) this.fail(lastError);
  }

  private async restartRenderer(): Promise<void> {
    this.vitals.add('rendererRestarts', 1);
    const starting = this.startRenderer();
    const { renderer } = this;
    if (renderer) this.renderers.restarts.call('restart', undefined, reportError);
    try {
      await starting;
      if (renderer !== this.renderer) return;
      this.deadline.cancel();
      await this.startWatching();
    } catch (thrown) {
      if (!renderer) this.fail(thrown as TwinloopError);
      else if (renderer === this.renderer) this.onRendererFailed(thrown as TwinloopError);
    }
  }

  private fail(error: TwinloopError): void {
    if (this.signal.aborted) return;
    this.end(error);
    if (this.started) this.hub.error(error);
  }

  private end(reason: TwinloopError): void {
    if (this.signal.aborted) return;
    this.ended.abort(reason);
    this.deadline.cancel();
    this.unanswered.cancel();
    for (const worker of [this.game, this.renderer]) worker?.terminate(reason);
  }
}

function hungError(side: Side, seconds: number): TwinloopError {
  const cause = `the ${side} worker has not returned to its event loop for ${seconds} s.`;
  return new TwinloopError('WORKER_HUNG', `${cause} Look for an endless loop, or raise hangTimeout in mount().`);
}

function disposedError(): TwinloopError {
  return new TwinloopError('DISPOSED', 'the app was disposed.');
}
