import { chromium } from 'playwright';
import { testLaunchOptions } from '../chromium.js';

/** @type {(options: import('./index.js').TabOptions) => Promise<import('./index.js').Tab>} */
export async function openChromium({ width, height }) {
  const browser = await chromium.launch(testLaunchOptions());
  const page = await browser.newPage({ viewport: { width, height } });
  page.setDefaultTimeout(0);
  return {
    goto: (url) => page.goto(url),
    evaluate: (script) => page.evaluate(script),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}
