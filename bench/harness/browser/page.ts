/** Puts `element` on the page, `side` pixels square. It is hidden, so that the compositor takes no core. */
export function place<Element extends HTMLElement>(element: Element, side = 64): Element {
  Object.assign(element.style, { width: `${side}px`, height: `${side}px`, visibility: 'hidden' });
  return document.body.appendChild(element);
}
