/** The fixed step of every contender, in seconds. */
export const DT = 1 / 60;
/** The side of the canvas in pixels, for the whole frame. */
export const WHOLE_CANVAS_SIZE = 640;

/** RGBA bytes, top row first. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}

/** How far a contender's picture may be from ours. */
export interface PictureTolerance {
  /** A share of the greater of the two. */
  coverage: number;
  /** In each channel of the mean colour, out of 255. */
  color: number;
}

export interface CaseOptions {
  title: string;
  sizes: number[];
  /** The size that `--json` reports. */
  jsonSize: number;
  /** Names of the ways in which the case can be set up. The first is the main one, which `--json` reports. */
  variants?: string[];
  /** The side of the canvas in pixels, for the CPU measure. It matters where it decides the levels of detail. */
  canvasSize?: number;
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
  /** Whether the uncut frame shows what it should. */
  checkPicture?(picture: Picture): boolean;
  /** False where the contenders are meant to look different. */
  samePicture?: boolean;
  pictureTolerance?: PictureTolerance;
}

const CASE_DEFAULTS = {
  statistic: 'median' as 'median' | 'max',
  variants: [''],
  canvasSize: 64,
  samePicture: true,
  pictureTolerance: { coverage: 0.1, color: 12 },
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
  return [...counts.values()].every((count) => count <= 0.99 * width * height);
}
