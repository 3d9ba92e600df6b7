/** A change makes the browser lay out every element of its block, so a long list is spread over many. */
const BLOCK_SIZE = 128;
const BLOCK_STYLE = { position: 'absolute', left: '0', top: '0', width: '0', height: '0', contain: 'size layout' };

/** The elements of one panel, in reading order. */
export class MirrorPanel {
  readonly node = document.createElement('div');

  /** Puts `node` after `previous`, or first. It is not touched if it is there already, since that would blur it. */
  insert(node: Element, previous: Element | undefined): void {
    const block = previous?.parentElement ?? this.node.firstElementChild ?? this.node.appendChild(createBlock());
    const next = previous ? previous.nextElementSibling : block.firstElementChild;
    if (node === (next ?? block.nextElementSibling?.firstElementChild)) return;
    const left = node.parentElement;
    block.insertBefore(node, next);
    removeIfEmpty(left);
    if (block.childElementCount > BLOCK_SIZE) split(block);
  }
}

export function removeElement(node: Element): void {
  const block = node.parentElement;
  node.remove();
  removeIfEmpty(block);
}

function createBlock(): HTMLElement {
  const block = document.createElement('div');
  Object.assign(block.style, BLOCK_STYLE);
  return block;
}

function removeIfEmpty(block: Element | null): void {
  if (block?.firstChild === null) block.remove();
}

/** The half that holds the focus stays where it is. */
function split(block: Element): void {
  const nodes = Array.from(block.children);
  const movesFirst = nodes.indexOf((block.getRootNode() as Document).activeElement as Element) >= BLOCK_SIZE / 2;
  const half = createBlock();
  half.append(...(movesFirst ? nodes.slice(0, BLOCK_SIZE / 2) : nodes.slice(BLOCK_SIZE / 2)));
  block[movesFirst ? 'before' : 'after'](half);
}
