/** What a browser may lack or refuse, by the name of the case. A worker is told its case by its own name. */
export const REFUSALS = {
  'refuses locks, as with blocked cookies'(replace) {
    replace(navigator.locks, 'request', () => Promise.reject(new DOMException('denied', 'SecurityError')));
  },
  'has no locks and no randomUUID, as on plain HTTP'(replace) {
    replace(navigator, 'locks', undefined);
    replace(crypto, 'randomUUID', undefined);
  },
  'has no SharedArrayBuffer'(replace) {
    replace(globalThis, 'SharedArrayBuffer', undefined);
  },
  'is as old as Safari 17 or Chrome 110'(replace) {
    replace(Promise, 'withResolvers', undefined);
    replace(AbortSignal, 'any', undefined);
    for (const owner of [Object, Map]) replace(owner, 'groupBy', undefined);
  },
};

REFUSALS[self.name]?.((owner, name, value) => Object.defineProperty(owner, name, { value }));
