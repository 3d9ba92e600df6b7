import { checkFunction, checkNumber, show } from '../../shared/check.js';
import type { ModelClip } from '../assets/clip.js';
import type { Action } from './action.js';

/** A clip has passed a time that `onTime` was given. */
export interface ClipEvent {
  clip: string;
  /** The time that was passed, in seconds of the clip. */
  time: number;
  /** The clip's share of the pose, from 0 to 1, with its blend, its fade and its layer counted. */
  weight: number;
}

/** A step that goes round a clip more often than this tells of no more of its laps. */
const MOST_LAPS = 100;
/** A file's times are floats, so a clip of 0.7 seconds ends a little before 0.7. */
export const END_TOLERANCE = 1e-6;

interface Marker {
  /** As it was given, and within the clip. */
  time: number;
  at: number;
  /** None once it is stopped, so that an event which is already queued is dropped. */
  callback: ((event: ClipEvent) => void) | undefined;
}

/** Listeners for times in clips. */
export class ClipEvents {
  /** In the order of their times. */
  private readonly markers = new Map<ModelClip, Marker[]>();

  /** Returns a function that removes the listener. */
  add(clip: ModelClip, times: number | readonly number[], callback: (event: ClipEvent) => void): () => void {
    checkFunction('the callback of onTime()', callback);
    const rule = { min: 0, max: clip.duration * (1 + END_TOLERANCE) };
    const added = [times].flat().map((given): Marker => {
      const time = checkNumber(`a time in clip ${show(clip.name)}`, given, rule);
      return { time, at: Math.min(time, clip.duration), callback };
    });
    const keep = (more: Marker[]) => {
      const all = [...(this.markers.get(clip) ?? []), ...more].filter((marker) => marker.callback);
      this.markers.set(
        clip,
        all.sort((one, other) => one.at - other.at),
      );
    };
    keep(added);
    return () => {
      for (const marker of added) marker.callback = undefined;
      keep([]);
    };
  }

  /**
   * Queues a call for each time that the last step of `action` passed, in their order. A step owns the time at which it
   * ends and not the one from which it starts, so none is told twice. Only the first step owns both.
   */
  collect(action: Action, clip: ModelClip, weight: number, calls: (() => void)[]): void {
    const markers = this.markers.get(clip);
    if (!markers) return;
    const scale = action.scaleOf(clip);
    const isBackward = action.speed < 0;
    const lapCount = scale > 0 ? Math.min(Math.abs(action.laps), MOST_LAPS) : 0;
    const start = isBackward ? clip.duration : 0;
    for (let lap = 0; lap <= lapCount; lap++) {
      const from = lap === 0 ? action.from * scale : start;
      const to = lap === lapCount ? action.position * scale : clip.duration - start;
      // Backward, a loop that is put at its end lies at 0, and starts with the next lap.
      const ownsFrom = lap > 0 || (action.wasNew && !(isBackward && lapCount > 0 && from === 0));
      for (let index = 0; index < markers.length; index++) {
        const marker = markers[isBackward ? markers.length - 1 - index : index];
        const { at } = marker;
        const isPassed = isBackward ? at < from && at >= to : at > from && at <= to;
        if (isPassed || (ownsFrom && at === from)) calls.push(callOf(marker, clip, weight));
      }
    }
  }
}

/** Apart from `collect`, whose loop would otherwise make a scope for each marker. */
function callOf(marker: Marker, clip: ModelClip, weight: number): () => void {
  return () => marker.callback?.({ clip: clip.name, time: marker.time, weight });
}
