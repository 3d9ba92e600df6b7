import type { Guest } from '../shared/guest.js';
import type { InputEvent, InputRequest, PointerInput } from '../shared/input.js';

type Size = { width: number; height: number };

/** Translates between a host's canvas and the part of it that the world is drawn in, which is all that a game knows. */
export class SubViewport {
  /** For each pointer that is down, whether its press began inside. */
  private readonly presses = new Map<number, boolean>();

  constructor(
    private readonly guest: Pick<Guest, 'region'>,
    private readonly canvasSize: () => Size,
  ) {}

  /** In CSS pixels of the canvas. */
  get box() {
    const { left, top, width, height } = this.guest.region;
    const canvas = this.canvasSize();
    return {
      left: left * canvas.width,
      top: top * canvas.height,
      width: Math.round(width * canvas.width),
      height: Math.round(height * canvas.height),
    };
  }

  toGame(event: InputEvent): InputEvent {
    if (event.type === 'pointerGone') this.presses.delete(event.id);
    return event.type === 'pointer' ? this.toGamePointer(event) : event;
  }

  toPage(request: InputRequest): InputRequest {
    const [id, place] = (request.type === 'widgets' && request.update.place) || [];
    if (request.type !== 'widgets' || id === undefined || !place) return request;
    const { left, top } = this.box;
    const [x, y, width, height] = place;
    return { ...request, update: { ...request.update, place: [id, [x + left, y + top, width, height]] } };
  }

  /** A pointer on another part of the canvas is gone, unless it drags from this one. */
  private toGamePointer(event: PointerInput): InputEvent {
    const { id, buttons, dx } = event;
    const { left, top, width, height } = this.box;
    const locked = dx !== undefined;
    const x = locked ? width / 2 : event.x - left;
    const y = locked ? height / 2 : event.y - top;
    const fills = this.guest.region.width * this.guest.region.height === 1;
    const ours = this.presses.get(id) ?? (fills || (x >= 0 && x <= width && y >= 0 && y <= height));
    if (buttons === 0) this.presses.delete(id);
    else this.presses.set(id, ours);
    return ours ? { ...event, x, y } : { type: 'pointerGone', id };
  }
}
