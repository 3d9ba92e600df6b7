import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright';
import { CAN_USE_APT, findLibraryFile, findProgram, installPackages } from './programs.js';

const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const MESA_PACKAGES = ['libgl1-mesa-dri', 'libegl1', 'libegl-mesa0'];
const MESA_FILES = ['dri/swrast_dri.so', 'libEGL.so.1', 'libEGL_mesa.so.0'];

export const LLVMPIPE_ENV = {
  LIBGL_ALWAYS_SOFTWARE: '1',
  // Its anisotropic filter blurs even a texture that is seen head on, which no GPU's does.
  MESA_EXTENSION_OVERRIDE: '-GL_EXT_texture_filter_anisotropic -GL_ARB_texture_filter_anisotropic',
};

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
  return (
    setting || [...PROGRAM_NAMES.map(findProgram), chromium.executablePath()].find((path) => path && existsSync(path))
  );
}

/** Installs Debian's package when root, and Playwright's build otherwise. */
export function installChromium() {
  if (CAN_USE_APT) installPackages(['chromium', ...MESA_PACKAGES]);
  else execFileSync(process.execPath, ['node_modules/playwright/cli.js', 'install', 'chromium'], { stdio: 'inherit' });
}

/** Adds Mesa beside a browser that was there already, where that can be done. */
export function installLlvmpipe() {
  if (CAN_USE_APT && !hasLlvmpipe()) installPackages(MESA_PACKAGES);
}

/** Options for Playwright's `chromium.launch`. */
export function launchOptions() {
  return { executablePath: findChromium(), args: FLAGS };
}

const hasLlvmpipe = () => MESA_FILES.every(findLibraryFile);

/**
 * The same for tests, on llvmpipe if it is there. It compiles shaders faster than Chromium's own SwiftShader does, and
 * in the background, as a real driver does. `TWINLOOP_GL=swiftshader` keeps to the other.
 */
export function testLaunchOptions() {
  const options = launchOptions();
  if (process.env.TWINLOOP_GL === 'swiftshader' || !hasLlvmpipe()) return options;
  const args = [...options.args, '--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu'];
  return { ...options, args, env: { ...process.env, ...LLVMPIPE_ENV } };
}
