import type { MountOptions } from 'twinloop';

/** The fixed step of every contender, in seconds. */
export const DT = 1 / 60;
/** The side of the canvas, in pixels. */
export const CANVAS_SIZE = 64;

/** RGBA bytes, top row first. */
export interface Picture {
  width: number;
  height: number;
  data: ArrayLike<number>;
}

export interface CaseOptions {
  title: string;
  sizes: number[];
  /** The size that `--json` reports. */
  jsonSize: number;
  /** Which of the timed frames stands for them all. */
  statistic?: 'median' | 'max';
  /** Times this many frames. Otherwise a time budget decides, so slow contenders get fewer. */
  frames?: number;
  /** Counts the wait for the GPU's queue too, because a driver may put off compiling until the first draw. */
  timeDrain?: boolean;
  /** By what share of the size a contender's live count may miss it. */
  countTolerance?: number;
  /** Skips the case without `TWINLOOP_MODELS`. That folder is served at `/models/`. */
  needsModels?: boolean;
  mount?: Omit<MountOptions, 'game' | 'render' | 'data' | 'signal'>;
  chromiumFlags?: string[];
  /** Whether the uncut frame shows what it should. */
  checkPicture?(picture: Picture): boolean;
}

const CASE_DEFAULTS = {
  statistic: 'median' as 'median' | 'max',
  timeDrain: false,
  countTolerance: 0.05,
  checkPicture: showsSomething,
};

export type Case = ReturnType<typeof defineCase>;

/** The default export of a case's `case.ts`. */
export function defineCase(options: CaseOptions) {
  return { ...CASE_DEFAULTS, ...options };
}

/** Whether a hundredth of the pixels differ from the commonest colour. */
function showsSomething({ width, height, data }: Picture): boolean {
  const counts = new Map<number, number>();
  for (let index = 0; index < data.length; index += 4) {
    const color = (data[index] << 16) | (data[index + 1] << 8) | data[index + 2];
    counts.set(color, (counts.get(color) ?? 0) + 1);
  }
  return Math.max(...counts.values()) <= 0.99 * width * height;
}
