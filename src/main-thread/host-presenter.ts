import type { Guest } from '../shared/guest.js';
import type { InputEvent, InputRequest, Viewport } from '../shared/input.js';
import { inWorker } from '../shared/worker-scope.js';
import type { CheckedAttachOptions } from './attach-options.js';
import { type PageMessage, type PageRequest, watchCanvas } from './forward-input.js';
import { createGuestClient } from './guest-client.js';
import type { InputForwarder } from './input-forwarder.js';
import type { Presenter, RendererClient } from './presenter.js';
import { SubViewport } from './sub-viewport.js';
import type { Supervisor } from './supervisor.js';
import type { WorkerEvents } from './worker-client.js';

/** A host's scene, in this thread. Its canvas is on this page, on a page that forwards its input, or on none. */
export class HostPresenter implements Presenter {
  hidden = false;
  baseUrl = inWorker() ? location.href : document.baseURI;
  /** The canvas's size on the page, which is what pointers are measured in. */
  private shownSize: Viewport | undefined;
  private readonly subViewport: SubViewport;
  readonly input: InputForwarder | undefined;
  private readonly port: MessagePort | undefined;

  constructor(
    private readonly guest: Guest,
    canvas: unknown,
    { input: port, pauseWhenHidden, pauseWhenOffscreen }: CheckedAttachOptions,
    private readonly owner: Supervisor,
  ) {
    const { signal } = owner;
    const options = { pauseWhenHidden, pauseWhenOffscreen, maxPixelRatio: Infinity };
    this.subViewport = new SubViewport(guest, () => this.canvasSize);
    guest.enter({ resized: () => owner.sendView(), restored: () => owner.replaceRenderer() }, signal);
    this.port = port;
    if (port) {
      port.addEventListener('message', ({ data }) => this.onPageMessage(data, true), { signal });
      port.start();
      this.sendToPage({ type: 'watch', options });
      signal.addEventListener('abort', () => this.sendToPage({ type: 'stopWatching' }));
    } else if (!inWorker() && canvas instanceof HTMLElement) {
      const panelAt = (u: number, v: number) => guest.takesPointer(u, v);
      this.input = watchCanvas(
        canvas,
        { ...options, panelAt },
        (message) => this.onPageMessage(message, false),
        signal,
      );
    }
  }

  get viewport(): Viewport {
    const { width, height } = this.subViewport.box;
    return { width: Math.max(width, 1), height: Math.max(height, 1), pixelRatio: this.guest.size.pixelRatio };
  }

  get hostView(): Float64Array {
    return this.guest.view;
  }

  get inputReady(): Promise<unknown> | undefined {
    return this.input?.loading;
  }

  onInputRequest(request: InputRequest): void {
    const onCanvas = this.subViewport.toPage(request);
    this.input?.onRequest(onCanvas);
    this.sendToPage(onCanvas);
  }

  createRenderer(events: WorkerEvents): RendererClient {
    return createGuestClient(this.guest, this.owner.vitals, events);
  }

  private get canvasSize(): Viewport {
    return this.shownSize ?? this.guest.size;
  }

  private sendToPage(request: PageRequest): void {
    this.port?.postMessage(request);
  }

  private onPageMessage(message: PageMessage, forwarded: boolean): void {
    if (message.twinloop === 'address') this.baseUrl = message.baseUrl;
    else if (message.twinloop === 'input') {
      this.owner.sendInput(this.subViewport.toGame(forwarded ? this.withBlocked(message.event) : message.event));
    } else {
      const { viewport } = message;
      this.hidden = message.hidden;
      // A canvas that has never been laid out counts as one pixel.
      if (viewport.width * viewport.height > 1) this.shownSize = viewport;
      this.owner.sendView();
    }
  }

  /** Another thread's page cannot ask whether a panel is within reach. */
  private withBlocked(event: InputEvent): InputEvent {
    if (event.type !== 'pointer') return event;
    const { width, height } = this.canvasSize;
    return { ...event, blocked: !this.guest.takesPointer(event.x / width, event.y / height) };
  }
}
