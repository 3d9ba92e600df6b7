/** Keeps a map or a set, whose keys are the user's to invent, to its newest `limit` entries. */
export function forgetOldest<Key>(entries: Map<Key, unknown> | Set<Key>, limit: number): void {
  for (const key of entries.keys()) {
    if (entries.size <= limit) return;
    entries.delete(key);
  }
}
