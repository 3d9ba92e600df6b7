import { createWorld } from 'twinloop/game';
import { LABEL, labelWords } from '../../../src/shared/lines/label-records.js';
import { ELEMENT_WORDS, KIND, STYLE, WRITE_LINES } from '../../../src/shared/lines/line-records.js';

/** A world, and what a renderer would hold if it took each of its publications. */
export function watchWorld({ decode = true, ...settings } = {}) {
  const world = createWorld({ tickRate: 10, ...settings });
  const { heap, publisher, components } = world.engine;
  const { sender } = publisher;
  const { publish } = sender;
  const { append } = sender.commands;
  const held = new Map();
  const heldLabels = [[], []];
  const traffic = { bytes: 0 };
  const componentOf = (id) => components.links.get(id)?.component;
  const isLines = (id) => componentOf(id)?.proxy === 'lineBatch';

  function readElement(kind, style, record) {
    const { f32, u32 } = heap;
    if (u32[style + STYLE.stroke] === 0) return undefined;
    const starts = kind === KIND.line ? [0, 3] : [0, 3, 6];
    const points = starts.map((start) => [0, 1, 2].map((axis) => f32[style + axis] + f32[record + start + axis]));
    const [thickness, period] = f32.subarray(style + STYLE.thickness);
    return { kind, points, thickness, period, color: u32[style + STYLE.color] };
  }

  function readTick(kind, elements, styles) {
    let style = styles.pointer / 4;
    const last = style + styles.bytes / 4 - STYLE.stride;
    return Array.from({ length: elements.bytes / 4 / ELEMENT_WORDS[kind] }, (_, index) => {
      while (style < last && heap.u32[style + STYLE.stride + STYLE.first] <= index) style += STYLE.stride;
      return readElement(kind, style, elements.pointer / 4 + index * ELEMENT_WORDS[kind]);
    });
  }

  function readLabels({ pointer, bytes }) {
    const { i32, f64 } = heap;
    const labels = [];
    for (let at = pointer / 4; at < (pointer + bytes) / 4; at += labelWords(i32[at + LABEL.length])) {
      const text = String.fromCharCode(...i32.subarray(at + LABEL.stride, at + LABEL.stride + i32[at + LABEL.length]));
      const [previous, current] = [LABEL.previous, LABEL.current].map((field) => f64[(at + field) / 2]);
      if (i32[at + LABEL.alpha] > 0) labels.push({ text, previous, current });
    }
    return labels;
  }

  let written;
  function applyWritten() {
    if (!written) return;
    const [id, payload, words] = written;
    const { kind } = componentOf(id).describe();
    const elements = held.get(id) ?? [];
    let slot = heap.u32[payload + WRITE_LINES.first];
    for (let at = payload + WRITE_LINES.stride; at < payload + words; at += STYLE.stride + ELEMENT_WORDS[kind]) {
      elements[slot++] = readElement(kind, at, at + STYLE.stride);
    }
    elements.length = heap.u32[payload + WRITE_LINES.slotsInUse];
    held.set(id, elements);
    written = undefined;
  }

  sender.commands.append = (id, opcode, bytes) => {
    applyWritten();
    const pointer = append.call(sender.commands, id, opcode, bytes);
    traffic.bytes += bytes;
    if (decode && opcode === 0 && isLines(id)) written = [id, pointer / 4, bytes / 4];
    return pointer;
  };
  sender.publish = (stamp, allRanges, count) => {
    applyWritten();
    const ranges = allRanges.slice(0, count);
    for (const range of ranges) {
      const { target, channel } = range;
      if (componentOf(target)?.proxy === 'labels') heldLabels[channel] = readLabels(range);
      else if (!isLines(target)) continue;
      else if (channel === 0) {
        const styles = ranges.find((other) => other.target === target && other.channel === 1);
        held.set(target, readTick(componentOf(target).describe().kind, range, styles));
      }
      traffic.bytes += range.bytes;
    }
    publish.call(sender, stamp, allRanges, count);
  };

  const elements = () => [...held].flatMap(([id, list]) => (isLines(id) ? list.filter(Boolean) : []));
  const inTick = (action) => {
    const stop = world.onTick(action);
    world.step();
    stop();
  };
  const shown = () => elements().map(({ points }) => points);
  return { world, elements, shown, labels: () => heldLabels.flat(), traffic, inTick };
}
