const serials = new WeakMap<object, number>();
let nextSerial = 0;

/** A number that stands for an object's identity, to put in a key. */
export function serialOf(value: object): number {
  if (!serials.has(value)) serials.set(value, nextSerial++);
  return serials.get(value) as number;
}
