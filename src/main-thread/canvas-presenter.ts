import { type DisplayRefresh, isWebKit } from '../shared/display.js';
import type { InputRequest } from '../shared/input.js';
import type { RenderControl, WorkerStart } from '../shared/protocol.js';
import { transfer } from '../shared/transfer.js';
import { InputForwarder } from './input-forwarder.js';
import type { CheckedOptions } from './mount-options.js';
import type { Presenter, RendererClient } from './presenter.js';
import type { Supervisor } from './supervisor.js';
import { View } from './view.js';
import { WorkerClient, type WorkerEvents } from './worker-client.js';

// The ratio gives a size in a container that has no height of its own.
const FILL_STYLE = { display: 'block', width: '100%', height: '100%', aspectRatio: '16 / 9' };

export type RenderWorker = WorkerClient<RenderControl> & RendererClient;

/** A canvas of our own in the user's container, drawn by a render worker. */
export class CanvasPresenter extends View implements Presenter<RenderWorker> {
  readonly baseUrl = document.baseURI;
  readonly input: InputForwarder;
  private readonly createWorker: () => Worker;
  private canvas: HTMLCanvasElement | undefined;
  private worker: WorkerClient<RenderControl> | undefined;

  constructor(
    container: HTMLElement,
    options: CheckedOptions,
    private readonly owner: Supervisor,
  ) {
    // It stays for the life of the app, while canvases come and go.
    const element = container.appendChild(document.createElement('div'));
    Object.assign(element.style, FILL_STYLE, { position: 'relative', touchAction: 'none' });
    super(element, options, () => owner.sendView(), owner.signal);
    this.createWorker = options.render;
    this.input = new InputForwarder(element, (event) => owner.sendInput(event), owner.signal);
    owner.signal.addEventListener('abort', () => element.remove());
    if (isWebKit()) this.watchDisplay();
  }

  get inputReady(): Promise<unknown> | undefined {
    return this.input.loading;
  }

  onInputRequest(request: InputRequest): void {
    this.input.onRequest(request);
  }

  createRenderer(events: WorkerEvents): RenderWorker {
    const worker = new WorkerClient<RenderControl>('render', this.createWorker, events);
    this.worker = worker;
    const start = async (describe: (clockShift: number) => WorkerStart, port: MessagePort) => {
      const shift = await worker.measureClockShift();
      const canvas = this.createCanvas();
      this.owner.sendView();
      await worker.call('start', transfer({ ...describe(shift), canvas, port }, [canvas, port]));
    };
    return Object.assign(worker, { start, finishLoading: () => worker.call('finishLoading') });
  }

  private async watchDisplay(): Promise<void> {
    const { watchDisplay } = await import('./display-refresh.js');
    // A worker that has failed refuses it, and its replacement gets the next.
    const report = (refresh: DisplayRefresh) => this.worker?.call('followDisplay', refresh).catch(() => {});
    watchDisplay(this, report, this.owner.signal);
  }

  /** Puts a new canvas in place of the last, because a canvas can be transferred only once. */
  private createCanvas(): OffscreenCanvas {
    const canvas = document.createElement('canvas');
    Object.assign(canvas.style, { position: 'absolute', inset: '0', width: '100%', height: '100%' });
    this.canvas?.remove();
    this.canvas = canvas;
    this.element.prepend(canvas);
    return canvas.transferControlToOffscreen();
  }
}
