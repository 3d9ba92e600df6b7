/** Settles as `work` does, or rejects with the signal's reason if that comes first. */
export function unlessAborted<Result>(work: Result | Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    Promise.resolve(work).then(resolve, reject);
  });
}
