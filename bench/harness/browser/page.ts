import { CANVAS_SIZE, type Picture } from '../case.js';

/** Puts `element` on the page at the canvas's size. It is hidden, so that the compositor takes no core. */
export function place<Element extends HTMLElement>(element: Element): Element {
  Object.assign(element.style, { width: `${CANVAS_SIZE}px`, height: `${CANVAS_SIZE}px`, visibility: 'hidden' });
  return document.body.appendChild(element);
}

export function withPng(picture: Picture | undefined): Picture & { png: string } {
  if (!picture) throw new Error('No uncut frame was drawn.');
  const { width, height, data } = picture;
  const opaque = Uint8ClampedArray.from(data, (value, index) => (index % 4 === 3 ? 255 : value));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.putImageData(new ImageData(opaque, width), 0, 0);
  return { ...picture, png: canvas.toDataURL() };
}
