// For Node tests that drive Chromium themselves.
import { expect, onTestFinished } from 'vitest';
import { WATCH_GL } from './gl-watch.js';

/** Opens a page of a browser or of a context until the test ends. A GL fault in it or in its workers fails the test. */
export async function openWatchedPage(browser, options?) {
  const page = await browser.newPage(options);
  const faults = new Set();
  await page.exposeFunction('reportGlFault', (fault) => faults.add(fault));
  await page.addInitScript(`${WATCH_GL} if (self.glFaults) glFaults.push = reportGlFault;`);
  // It may be too late for the first frame, but an error stays set.
  page.on('worker', (worker) => worker.evaluate(WATCH_GL).catch(() => {}));
  onTestFinished(async () => {
    await page.close();
    expect([...faults]).toEqual([]);
  });
  return page;
}
