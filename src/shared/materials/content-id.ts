/** 64 bits that depend on the content of plain data alone: not on the run, nor on the order of keys. */
export function contentId(data: unknown): string {
  const text = JSON.stringify(data, (_key, value) =>
    value?.constructor === Object ? Object.entries(value).sort(byName) : value,
  );
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    // Each step can be undone, so texts that differ in one place never collide.
    low = Math.imul(low ^ text.charCodeAt(index), 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ low, 0xc2b2ae35);
    high ^= high >>> 13;
    low = (low + high) | 0;
  }
  return [high, low].map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
}

/** Orders entries by code unit, which is the same in every locale. */
export function byName([first]: readonly [string, unknown], [second]: readonly [string, unknown]): number {
  return first < second ? -1 : 1;
}
