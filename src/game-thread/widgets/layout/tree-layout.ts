import type { Node } from 'yoga-layout/load';
import { DUE } from '../tree/due.js';
import { type Widget, walk } from '../tree/widget.js';
import { ChunkedList } from './chunked-list.js';
import { freeAxisOf, isChunkable, isRigid, LONG_LIST } from './chunking.js';
import { LayoutNode } from './layout-node.js';
import { readBack } from './read-back.js';
import { createYogaNode } from './yoga.js';

let dropped: FinalizationRegistry<Set<Node>> | undefined;

/** Keeps Yoga's nodes in step with one tree of widgets, and reads back what moved. */
export class TreeLayout {
  /** Yoga's nodes lie in WebAssembly memory, which nothing collects. */
  readonly nodes = new Set<Node>();
  /** How many times Yoga has run. */
  passes = 0;
  private stale = true;

  constructor(private readonly root: Widget) {
    // For a world that is dropped with its panels still in it.
    dropped ??= new FinalizationRegistry(freeNodes);
    dropped.register(this, this.nodes);
  }

  /** Empties `changed`, which may grow meanwhile. */
  update(changed: Set<Widget>): void {
    if (!this.root.layoutNode) this.create(this.root);
    for (const widget of changed) {
      const { layoutNode, due } = widget;
      changed.delete(widget);
      widget.due &= ~DUE.layout;
      checkPlaceInList(widget, due);
      if (!layoutNode) continue;
      if (due & DUE.style) this.restyle(widget, layoutNode);
      if (due & DUE.measure && widget.measure && layoutNode.remeasure()) this.stale = true;
      if (due & DUE.children) this.linkChildren(widget, layoutNode);
    }
    if (!this.stale) return;
    this.stale = false;
    this.passes++;
    (this.root.layoutNode as LayoutNode).yoga.calculateLayout(undefined, undefined);
    readBack(this.root);
  }

  /** Frees the nodes of a widget and of all inside it. */
  remove(widget: Widget): void {
    const node = widget.layoutNode;
    if (!node) return;
    node.unlink();
    for (const child of widget.layoutChildren.toReversed()) this.remove(child);
    widget.layoutNode = undefined;
    this.nodes.delete(node.yoga);
    node.yoga.free();
    this.stale = true;
  }

  private create(widget: Widget): LayoutNode {
    const node = new LayoutNode(createYogaNode(), widget);
    this.nodes.add(node.yoga);
    widget.layoutNode = node;
    node.restyle(widget.layoutStyle());
    widget.due &= ~DUE.layout;
    this.linkChildren(widget, node);
    return node;
  }

  private restyle(widget: Widget, node: LayoutNode): void {
    const before = node.style;
    if (!node.restyle(widget.layoutStyle())) return;
    this.stale = true;
    widget.list?.restyle();
    if (freeAxisOf(before) !== freeAxisOf(node.style)) walk(widget, reconsiderChunking);
    else reconsiderChunking(widget);
  }

  private linkChildren(widget: Widget, node: LayoutNode): void {
    if (!isChunkable(widget)) widget.dissolveList();
    else if (!widget.list && widget.children.every(isRigid)) {
      widget.list = new ChunkedList(widget);
      widget.invalidate(DUE.order);
    }
    widget.layoutChildren.forEach((child, index) => {
      (child.layoutNode ?? this.create(child)).link(node, index);
    });
    this.stale = true;
  }
}

function reconsiderChunking(widget: Widget): void {
  if (widget.list || widget.children.length >= LONG_LIST) widget.invalidate(DUE.children);
}

/** A child that is new or has changed may decide whether its list can be chunked. */
function checkPlaceInList(widget: Widget, due: number): void {
  const { container } = widget;
  if (!container?.layoutNode) return;
  if (container.list && !isRigid(widget)) container.dissolveList();
  else if (!container.list && due & DUE.style) reconsiderChunking(container);
}

function freeNodes(nodes: Set<Node>): void {
  for (const node of nodes) node.free();
  nodes.clear();
}
