import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';

const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** WebGL2 with or without a GPU, and no traffic but the page's own. */
const FLAGS = [
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Looks at `TWINLOOP_CHROMIUM`, then on PATH, then among Playwright's downloads. */
export function findChromium() {
  const setting = process.env.TWINLOOP_CHROMIUM;
  if (setting && !existsSync(setting)) throw new Error(`TWINLOOP_CHROMIUM names ${setting}, which does not exist.`);
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = PROGRAM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return setting || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** Installs Debian's package when root, and Playwright's build otherwise. */
export function installChromium() {
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    const options = {
      stdio: /** @type {const} */ ('inherit'),
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    };
    execFileSync('apt-get', ['update', '-qq'], options);
    execFileSync('apt-get', ['install', '-y', '-qq', 'chromium'], options);
  } else {
    execFileSync(process.execPath, ['node_modules/playwright/cli.js', 'install', 'chromium'], { stdio: 'inherit' });
  }
}

/** Options for Playwright's `chromium.launch`. */
export function launchOptions() {
  return { executablePath: findChromium(), args: FLAGS };
}
