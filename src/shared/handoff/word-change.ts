/** The longest pause between two reads of a word. */
const MOST_DELAY_MS = 50;

/**
 * Resolves when a shared word no longer holds `value`, or is notified. A browser with no `Atomics.waitAsync` polls
 * it, less often as the wait goes on, and hears no notification, so it asks `isOver`.
 */
export async function whenChanged(
  words: Int32Array,
  word: number,
  value: number,
  isOver: () => boolean,
): Promise<void> {
  if (Atomics.waitAsync) return void (await Atomics.waitAsync(words, word, value).value);
  for (let delay = 1; Atomics.load(words, word) === value && !isOver(); delay = Math.min(delay * 1.1, MOST_DELAY_MS)) {
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}
