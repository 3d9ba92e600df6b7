import { beforeEach, expect, onTestFinished } from 'vitest';
import { watchGl } from './gl-watch.js';

watchGl();

// Registered first, so it runs after the test's own clean-up.
beforeEach(() => {
  onTestFinished(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    expect([...new Set(glFaults.splice(0))]).toEqual([]);
  });
});
