import puppeteer from 'puppeteer-core';
import { requireProgram } from '../programs.js';
import { openDisplay } from './display.js';

/** No traffic but the page's own. */
const PREFERENCES = {
  'app.update.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'toolkit.telemetry.enabled': false,
};

/** @type {(options: import('./index.js').TabOptions) => Promise<import('./index.js').Tab>} */
export async function openFirefox({ width, height }) {
  const executablePath = requireProgram('firefox-esr', 'firefox-esr');
  const display = await openDisplay();
  try {
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      env: display.env,
      defaultViewport: { width, height },
      extraPrefsFirefox: PREFERENCES,
      timeout: 120_000,
      protocolTimeout: 0,
    });
    const page = await browser.newPage();
    return {
      goto: (url) => page.goto(url, { timeout: 0 }),
      evaluate: (script) => page.evaluate(script),
      screenshot: () => page.screenshot(),
      close: () => browser.close().finally(display.close),
    };
  } catch (error) {
    display.close();
    throw error;
  }
}
