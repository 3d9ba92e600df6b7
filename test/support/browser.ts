import { mount } from 'twinloop';
import { expect, onTestFinished } from 'vitest';
import { page } from 'vitest/browser';

/** A container that is removed when the test ends. Keep it small: pixels are drawn in software. */
export function createContainer(width = 128, height = 128) {
  const container = document.body.appendChild(document.createElement('div'));
  Object.assign(container.style, { width: `${width}px`, height: `${height}px` });
  onTestFinished(() => container.remove());
  return container;
}

/**
 * Mounts an app for one test, paused unless asked otherwise. `errors` gathers what reaches `onError`, and the test
 * fails if it leaves any there.
 */
export async function mountForTest({ width = 128, height = 128, ...options }) {
  const container = createContainer(width, height);
  const app = await mount(container, { paused: true, antialias: false, shaderCache: false, ...options });
  const errors = [];
  app.onError((error) => errors.push(error));
  onTestFinished(async () => {
    await app.dispose();
    expect(errors).toEqual([]);
  });
  // A fence passes when a frame is submitted. Software GL may take much longer to show one that links a program.
  const picture = async () => {
    const frames = () => app.stats().then(({ frame, idleFrames }) => frame + idleFrames);
    await expect.poll(frames, { interval: 20, timeout: 30_000 }).toBeGreaterThan((await frames()) + 3);
    return takePicture(container);
  };
  return { app, container, errors, picture };
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** What the user sees in `element`. Set VITE_PICTURES to the absolute path of a folder in the project to keep each one. */
export async function takePicture(element) {
  // A worker's frame reaches the compositor a little after it is drawn.
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const name = `${expect.getState().currentTestName?.replace(/\W+/g, '-')}-${pictureCount++}.png`;
  const path = `${import.meta.env.VITE_PICTURES}/${name}`;
  const base64 = import.meta.env.VITE_PICTURES
    ? (await page.screenshot({ element, path, base64: true })).base64
    : await page.screenshot({ element, save: false });
  const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return new Picture(context.getImageData(0, 0, bitmap.width, bitmap.height));
}

let pictureCount = 0;

export const isLit = ([r, g, b]) => r + g + b > 30;
export const isRed = ([r, g, b]) => r > 150 && g < 90 && b < 90;
export const isGreen = ([r, g, b]) => g > 150 && r < 90 && b < 90;
export const isBlue = ([r, g, b]) => b > 150 && r < 90 && g < 90;

export class Picture {
  constructor({ width, height, data }) {
    Object.assign(this, { width, height, data });
  }

  at(x, y) {
    const index = (Math.floor(y) * this.width + Math.floor(x)) * 4;
    return [...this.data.subarray(index, index + 3)];
  }

  /** The count, centre and bounds of the pixels that pass `test`. */
  find(test = isLit) {
    const found = { count: 0, x: 0, y: 0, left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) {
        if (!test(this.at(x, y))) continue;
        found.count++;
        found.x += x + 0.5;
        found.y += y + 0.5;
        found.left = Math.min(found.left, x);
        found.right = Math.max(found.right, x + 1);
        found.top = Math.min(found.top, y);
        found.bottom = Math.max(found.bottom, y + 1);
      }
    }
    return { ...found, x: found.x / found.count, y: found.y / found.count };
  }

  /** How many pixels differ from `other`'s by more than `tolerance` in some channel. */
  differences(other, tolerance = 8) {
    let count = 0;
    for (let index = 0; index < this.data.length; index += 4) {
      if ([0, 1, 2].some((channel) => Math.abs(this.data[index + channel] - other.data[index + channel]) > tolerance)) {
        count++;
      }
    }
    return count;
  }
}
