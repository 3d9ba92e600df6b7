/** The offset of each field of a record, and its `stride`, counted in the array elements that hold it. */
export type Layout<Field extends string> = Readonly<Record<Field | 'stride', number>>;

/**
 * Declares a record once, so that its writer and its reader derive the same offsets.
 *
 * @example
 * const DOT = defineLayout({ position: 3, radius: 1 }); // { position: 0, radius: 3, stride: 4 }
 */
export function defineLayout<Field extends string>(widths: Record<Field, number>): Layout<Field> {
  let stride = 0;
  const offsets = Object.entries<number>(widths).map(([field, width]) => {
    stride += width;
    return [field, stride - width];
  });
  return Object.fromEntries([...offsets, ['stride', stride]]);
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
