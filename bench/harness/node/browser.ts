// The browser that a contender runs in: which GL it has, and how much CPU time it has used.
import { type Browser, chromium, type Page } from 'playwright';
import { launchOptions, testLaunchOptions } from '../../../scripts/chromium.js';

export const GL_CHOICES = ['llvmpipe', 'swiftshader', 'gpu'] as const;
export type GlChoice = (typeof GL_CHOICES)[number];

const SOFTWARE = /llvmpipe|swiftshader|softpipe|basic render|software/i;
const FLAGS = {
  llvmpipe: [],
  swiftshader: ['--use-angle=swiftshader'],
  gpu: ['--enable-gpu', '--ignore-gpu-blocklist'],
};

export function isSoftware(renderer: string): boolean {
  return SOFTWARE.test(renderer);
}

/** With no choice of GL, Chromium makes its own. */
export function launch(gl: GlChoice | undefined): Promise<Browser> {
  const options = gl === 'llvmpipe' ? testLaunchOptions() : launchOptions();
  // An uncut frame of a large case takes a software rasteriser longer than the watchdog allows.
  return chromium.launch({ ...options, args: [...options.args, '--disable-gpu-watchdog', ...(gl ? FLAGS[gl] : [])] });
}

/** The name of the GL renderer. Throws if it is not the one that was chosen. */
export async function nameRenderer(page: Page, gl: GlChoice | undefined): Promise<string> {
  const name: string = await page.evaluate(() => {
    const context = new OffscreenCanvas(1, 1).getContext('webgl2');
    const info = context?.getExtension('WEBGL_debug_renderer_info');
    return info ? context?.getParameter(info.UNMASKED_RENDERER_WEBGL) : 'no WebGL2';
  });
  if (gl === 'gpu' ? isSoftware(name) : gl && !name.toLowerCase().includes(gl)) {
    throw new Error(`--gl is ${gl}, and the browser has ${name}.`);
  }
  return name;
}

/** Runs `work`, and gives the CPU time that all the browser's processes spent meanwhile. It moves in steps of 10 ms. */
export async function timeProcesses<Result>(browser: Browser, work: () => Promise<Result>) {
  const session = await browser.newBrowserCDPSession();
  const read = async () => (await session.send('SystemInfo.getProcessInfo')).processInfo;
  const before = new Map((await read()).map(({ id, cpuTime }) => [id, cpuTime]));
  const result = await work();
  const seconds = (await read()).reduce((sum, { id, cpuTime }) => sum + cpuTime - (before.get(id) ?? 0), 0);
  await session.detach();
  return { result, cpuMs: seconds * 1000 };
}
