import { expect, test } from 'vitest';
import { Listeners } from '../../src/shared/listeners.js';

test('calls those who listened when the event came, in order', () => {
  const listeners = new Listeners();
  const heard = [];
  const stopFirst = listeners.add('hit', () => {
    heard.push('first');
    stopFirst();
    listeners.add('hit', () => heard.push('third'));
  });
  listeners.add('hit', () => heard.push('second'));
  for (const _ of [1, 2]) listeners.call('hit', undefined, expect.fail);
  expect(heard).toEqual(['first', 'second', 'second', 'third']);
});

test('forgets a name with its last listener, and keeps a later one when that is stopped again', () => {
  const listeners = new Listeners();
  const stops = Array.from({ length: 1000 }, (_, index) => listeners.add(`reply ${index}`, () => {}));
  for (const stop of stops) stop();
  expect(listeners.byName.size).toBe(0);
  listeners.add('reply 0', () => {});
  stops[0]();
  expect(listeners.has('reply 0')).toBe(true);
});
