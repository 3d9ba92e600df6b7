import { TwinloopError } from '../../shared/errors.js';
import type { DrawingItem } from '../../shared/widgets/draw-list.js';
import { canvasFont } from '../../shared/widgets/font.js';
import type { PenCommand, RecordedGradient } from '../../shared/widgets/pen-commands.js';
import { boundsAt } from '../backend/bounds.js';
import type { CanvasPen } from '../backend/canvas-atlas.js';
import type { ProxyContext } from '../core/proxy.js';
import type { Raster, Rasters } from '../text/rasters.js';

/** A drawing this short is likely an icon, of which there are many alike. A longer one is likely live. */
const MAX_SHARED_COMMANDS = 24;

/** The rasters whose users have been told of a call that the canvas refuses. */
const reported = new WeakSet<Rasters>();

export function rasterOfDrawing(rasters: Rasters, item: DrawingItem, report: ProxyContext['report']): Raster {
  const { width, height, commands } = item;
  const draw = (pen: CanvasPen) => {
    try {
      replay(pen, commands);
    } catch (thrown) {
      const problem = `a custom drawing stops at a call that the canvas refuses (${thrown}). Check its arguments.`;
      if (!reported.has(rasters)) report(new TwinloopError('INVALID_ARGUMENT', problem));
      reported.add(rasters);
    }
  };
  const raster = { ink: boundsAt(0, 0, width, height), byScale: new Map(), draw };
  if (commands.length > MAX_SHARED_COMMANDS) return raster;
  // With a font, so that the key changes when one is loaded.
  return rasters.share(JSON.stringify([canvasFont(''), width, height, commands]), raster);
}

function replay(pen: CanvasPen, commands: readonly PenCommand[]): void {
  const members = pen as unknown as Record<string, unknown>;
  for (const [name, ...values] of commands) {
    const member = members[name];
    if (typeof member === 'function') member.apply(pen, values);
    else if (name === 'font') pen.font = canvasFont(values[0] as string);
    else members[name] = typeof values[0] === 'object' ? toGradient(pen, values[0] as RecordedGradient) : values[0];
  }
}

function toGradient(pen: CanvasPen, { create, numbers, stops }: RecordedGradient): CanvasGradient {
  const gradient = (pen[create] as (...values: number[]) => CanvasGradient)(...numbers);
  for (const [offset, stop] of stops) gradient.addColorStop(offset, stop);
  return gradient;
}
