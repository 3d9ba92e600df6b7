import { TwinloopError } from '../../shared/errors.js';
import { SLOT_KINDS, type SlotKind } from '../../shared/render-settings.js';
import { Component } from '../core/component.js';

type Option = 'lights' | 'shadows';

/** Counts a world's slots in use, so that one light too many is an error at the call. */
export class SlotLedger extends Component {
  readonly proxy = undefined;
  private readonly used = {
    lights: { directional: 0, point: 0, spot: 0 },
    shadows: { directional: 0, point: 0, spot: 0 },
  };

  /** Throws unless a slot is free. A world that is stepped by hand draws nothing, and has no limit. */
  check(option: Option, kind: SlotKind): void {
    const settings = this.link?.renderSettings;
    const slots = settings?.[option][kind] ?? Infinity;
    if (!settings || this.used[option][kind] < slots) return;
    // A page may turn shadows off for a weak device without the game knowing.
    if (option === 'shadows' && !settings.attached && SLOT_KINDS.every((each) => settings.shadows[each] === 0)) return;
    const cause = `there is no free slot for another ${kind} ${option === 'lights' ? 'light' : 'shadow'}`;
    const remedy = `Raise it in mount() or attach(), as in { ${option}: { ${kind}: ${slots + 1} } }, or remove a light.`;
    throw new TwinloopError('LIMIT_REACHED', `${cause}: ${option}.${kind} is ${slots}. ${remedy}`);
  }

  count(option: Option, kind: SlotKind, change: number): void {
    this.used[option][kind] += change;
  }
}
