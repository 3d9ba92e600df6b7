// One way to drive a page in each of the three browser engines.
import { CAN_USE_APT, findProgram, installPackages } from '../programs.js';
import { openChromium } from './chromium.js';
import { openFirefox } from './firefox.js';
import { openWebKit } from './webkit.js';

/**
 * @typedef {object} TabOptions
 * @property {number} width
 * @property {number} height
 * @property {boolean} sharedMemory Whether WebKit has `SharedArrayBuffer`. The others go by a page's headers alone.
 *
 * @typedef {object} Tab A browser with one page, whose viewport is at least the size that was asked for.
 * @property {(url: string) => Promise<unknown>} goto
 * @property {(script: string) => Promise<unknown>} evaluate Awaits an expression whose value is plain data.
 * @property {() => Promise<Uint8Array>} screenshot A PNG of the viewport.
 * @property {() => Promise<unknown>} close
 */

const OPENERS = { chromium: openChromium, firefox: openFirefox, webkit: openWebKit };
const PACKAGES = { 'firefox-esr': 'firefox-esr', WebKitWebDriver: 'webkit2gtk-driver', Xvfb: 'xvfb' };

/** @typedef {keyof typeof OPENERS} Engine */
export const ENGINES = /** @type {Engine[]} */ (Object.keys(OPENERS));

/** Installs Debian's Firefox and WebKit, where that can be done. */
export function installEngines() {
  const missing = Object.entries(PACKAGES).flatMap(([program, name]) => (findProgram(program) ? [] : name));
  if (CAN_USE_APT && missing.length > 0) installPackages(missing);
}

/**
 * Starts a browser for one page.
 *
 * @param {Engine} engine
 * @param {Partial<TabOptions>} options
 */
export async function openTab(engine, options = {}) {
  const tab = await OPENERS[engine]({ width: 480, height: 320, sharedMemory: true, ...options });
  return {
    ...tab,
    /**
     * Runs a function in the page. Its arguments and its result are plain data.
     *
     * @template {unknown[]} Args
     * @template Result
     * @param {(...args: Args) => Result} action
     * @param {Args} args
     */
    evaluate: (action, ...args) =>
      /** @type {Promise<Awaited<Result>>} */ (tab.evaluate(`(${action})(...${JSON.stringify(args)})`)),
  };
}
