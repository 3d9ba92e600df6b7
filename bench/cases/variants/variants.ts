/** Enough switches for 64 variants. Each adds a ripple of its own to a lit surface. */
const SWITCH_COUNT = 6;
const COLUMNS = 8;
const SWITCHES = Array.from({ length: SWITCH_COUNT }, (_, bit) => `RIPPLE_${bit}`);

export const VIEW = { position: [0, 0, 10], target: [0, 0, 0] } satisfies Record<string, [number, number, number]>;
/** What the camera looks at before the timed frames. One plain box stands there. */
export const BEHIND = [0, 0, 20] as const;
export const BOX_SIZE = 0.8;

/** The same GLSL for every contender, given what it calls the surface's colour. */
export function rippleGlsl(color: string): string {
  const ripple = (bit: number) => `${color}[${bit % 3}] *= 0.6 + 0.4 * sin(gl_FragCoord.x * ${bit + 1}.0);`;
  return SWITCHES.map((name, bit) => `#if ${name}\n${ripple(bit)}\n#endif`).join('\n');
}

export function switchesOf(variant: number): Record<string, boolean> {
  return Object.fromEntries(SWITCHES.map((name, bit) => [name, Boolean((variant >> bit) & 1)]));
}

export function placeOf(variant: number): [number, number, number] {
  return [(variant % COLUMNS) - 3.5, Math.floor(variant / COLUMNS) - 3, 0];
}
