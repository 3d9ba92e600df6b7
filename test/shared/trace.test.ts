import { expect, test } from 'vitest';
import { Tracer } from '../../src/shared/trace.js';

test('says where a trace that is full leaves stages out', () => {
  const tracer = new Tracer();
  tracer.start();
  for (let stage = 0; stage < 500_010; stage++) tracer.end('draw', 1);
  const spans = tracer.stop();
  expect([spans.length, spans.at(-2).name, spans.at(-1).name]).toEqual([500_001, 'draw', 'trace full']);
});
