import { transfer } from 'comlink';
import { fromReport, TwinloopError } from '../shared/errors.js';
import type { InputEvent } from '../shared/input.js';
import { Listeners } from '../shared/listeners.js';
import type { GameControl, Notice, WorkerStart } from '../shared/protocol.js';
import type { Side, Stats, Vitals } from '../shared/vitals.js';
import { Deadline } from './deadline.js';
import { EventHub } from './event-hub.js';
import type { CheckedOptions } from './mount-options.js';
import { answers, createVitals } from './transport.js';
import type { Venue, VenueOwner } from './venue.js';
import { WorkerClient } from './worker-client.js';

/** The waits before each new render worker. One more failure in a row is final. */
const RESTART_DELAYS_MS = [0, 250, 1000];
/** A render worker that has drawn for this long ends a row of failures. */
const HEALTHY_MS = 30_000;
/** How long `stats` waits for copied figures. A busy worker's last ones come by way of the other. */
const STATS_WAIT_MS = 50;
/** How long a worker whose copied heartbeat has stopped gets to answer the page. */
const DOUBT_MS = 500;
/** How long calls wait for a game worker that has hung to come back. */
const GIVE_UP_MS = 60_000;

type SupervisorOptions = Pick<
  CheckedOptions,
  | 'game'
  | 'data'
  | 'on'
  | 'paused'
  | 'signal'
  | 'startTimeout'
  | 'hangTimeout'
  | 'transport'
  | 'settings'
  | 'renderSettings'
>;

type RendererOf<Place extends Venue> = ReturnType<Place['createRenderer']>;

/** Starts the game worker and a renderer, replaces a renderer that fails, and ends everything when it must. */
export class Supervisor<Place extends Venue = Venue> implements VenueOwner {
  readonly hub: EventHub;
  /** Hears 'restart' when a new renderer has been made. */
  readonly restarts = new Listeners();
  readonly vitals: Vitals;
  game!: WorkerClient<GameControl>;
  renderer: RendererOf<Place> | undefined;
  private readonly ended = new AbortController();
  /** Aborted, with the reason, when the app has ended. */
  readonly signal = this.ended.signal;
  readonly venue: Place;
  private readonly deadline: Deadline;
  private readonly unanswered: Deadline;
  private started = false;
  private setUpDone = false;
  private failuresInRow = 0;
  private drawingSince = Infinity;
  /** Those who wait for the next renderer, or for the end. */
  private readonly awaitingRenderer: (() => void)[] = [];
  private restartTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly options: SupervisorOptions,
    openVenue: (owner: VenueOwner) => Place,
  ) {
    this.vitals = createVitals(options.transport);
    this.hub = new EventHub(options.on);
    this.venue = openVenue(this);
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
          this.game.call((remote) =>
            remote.start({ ...this.workerStart(shift), settings, hostView: this.venue.hostView }),
          ),
        );
      const connected = this.startRenderer(gameStarted);
      const setUp = gameStarted.then(async () => {
        await this.game.call((remote) => remote.setUp(data));
        this.setUpDone = true;
        if (!this.signal.aborted) this.deadline.restart();
      });
      await Promise.all([connected, setUp]);
      await this.game.call((remote) => remote.fence());
      // Through the game's client, so that a stalled download does not outlast the app.
      await this.game.call(async () => this.venue.inputReady);
      await this.startWatching();
      await this.game.call((remote) => remote.setPaused(paused));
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
    return vitals.read();
  }

  sendView(): void {
    const { viewport, hidden } = this.venue;
    for (const worker of [this.game, this.renderer]) worker?.signal({ twinloop: 'view', viewport, hidden });
  }

  sendInput(event: InputEvent): void {
    this.game.signal({ twinloop: 'input', event });
  }

  replaceRenderer(): void {
    if (!this.renderer || this.signal.aborted) return;
    this.renderer.terminate(new TwinloopError('RENDERER_FAILED', 'the renderer was replaced.'));
    this.restartRenderer();
  }

  /** Acts on the renderer at once, or on the next if one is being replaced. */
  async withRenderer<Result>(action: (renderer: RendererOf<Place>) => Promise<Result>): Promise<Result> {
    this.signal.throwIfAborted();
    if (this.renderer) return action(this.renderer);
    await new Promise<void>((resolve) => this.awaitingRenderer.push(resolve));
    return this.withRenderer(action);
  }

  private workerStart(clockShift: number): WorkerStart {
    return {
      clockShift,
      vitals: this.vitals.buffer,
      viewport: this.venue.viewport,
      baseUrl: this.venue.baseUrl,
      renderSettings: this.options.renderSettings,
    };
  }

  /** Resolves when the new renderer has drawn the world. */
  private async startRenderer(gameStarted?: Promise<void>): Promise<void> {
    const renderer = this.venue.createRenderer({
      notice: (notice) => this.onRenderNotice(notice),
      died: (error) => this.onRendererFailed(error),
    });
    this.renderer = renderer as RendererOf<Place>;
    for (const resume of this.awaitingRenderer.splice(0)) resume();
    this.deadline.restart();
    const { port1, port2: port } = new MessageChannel();
    const drawing = renderer.start((shift) => this.workerStart(shift), port);
    const connected = Promise.resolve(gameStarted).then(() => {
      this.sendView();
      return this.game.call((remote) => remote.connect(transfer(port1, [port1])));
    });
    await Promise.all([drawing, connected]);
  }

  /** Has each worker watch the other, now that the renderer draws. */
  private async startWatching(): Promise<void> {
    const { renderer, game } = this;
    this.drawingSince = performance.now();
    const { hangTimeout, renderSettings } = this.options;
    // A host's thread is the host's to block.
    const watching = renderSettings.attached ? [renderer] : [game, renderer];
    await Promise.all(watching.map((worker) => worker?.call((remote) => remote.watch(hangTimeout))));
  }

  private onGameNotice(notice: Notice): void {
    // A message may overtake the timer that opens the hub, by a second in a hidden tab.
    if (this.started) this.hub.start();
    if (notice.twinloop === 'events') this.hub.emit(notice.events);
    else if (notice.twinloop === 'inputRequest') this.venue.onInputRequest(notice.request);
    else if (notice.twinloop === 'progress' && !this.started) this.deadline.restart();
    else if (notice.twinloop === 'peerHung') this.onHung('render');
    else this.onNotice(notice);
  }

  private onRenderNotice(notice: Notice): void {
    if (notice.twinloop === 'crashed') this.onRendererFailed(fromReport(notice.report));
    else if (notice.twinloop === 'peerHung') this.onHung('game');
    else this.onNotice(notice);
  }

  private onNotice(notice: Notice): void {
    if (notice.twinloop === 'vitals') this.vitals.merge(notice.report);
    else if (notice.twinloop === 'fatal') this.fail(fromReport(notice.report));
    else if (notice.twinloop === 'error' && !this.started) this.end(fromReport(notice.report));
    else if (notice.twinloop === 'error' || notice.twinloop === 'problem') this.hub.error(fromReport(notice.report));
  }

  private async onHung(side: Side): Promise<void> {
    const { game, renderer, vitals } = this;
    // Some browsers hold up messages between workers while the page is blocked, and copied heartbeats with them.
    if (vitals.transport === 'copy' && (await answers(side === 'game' ? game : renderer, DOUBT_MS))) return;
    const error = hungError(side, this.options.hangTimeout);
    if (side === 'game') this.hub.error(error);
    else if (renderer === this.renderer && this.drawingSince < Infinity) this.onRendererFailed(error);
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
    return this.drawingSince < Infinity ? 'a worker did not return to its event loop' : 'the world was not drawn';
  }

  private onRendererFailed(cause: TwinloopError): void {
    if (!this.started) this.end(cause);
    if (this.signal.aborted || !this.renderer) return;
    this.renderer.terminate(cause);
    this.renderer = undefined;
    this.deadline.cancel();
    if (performance.now() - this.drawingSince > HEALTHY_MS) this.failuresInRow = 0;
    this.drawingSince = Infinity;
    const delay = RESTART_DELAYS_MS.at(this.failuresInRow++);
    if (delay === undefined) {
      const message = `the renderer failed ${this.failuresInRow} times in a row, so the app has ended. ${cause.message}`;
      this.fail(new TwinloopError('RENDERER_FAILED', message, { cause }));
      return;
    }
    console.warn('Twinloop is replacing its renderer.', cause);
    this.restartTimer = setTimeout(() => this.restartRenderer(), delay);
  }

  private async restartRenderer(): Promise<void> {
    this.vitals.add('rendererRestarts', 1);
    const starting = this.startRenderer();
    const { renderer } = this;
    if (renderer) this.restarts.call('restart', undefined, reportError);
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
    clearTimeout(this.restartTimer);
    for (const resume of this.awaitingRenderer.splice(0)) resume();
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
