import { MathUtils } from 'three';
import type { TextEdit } from '../tree/events.js';
import { segment } from './segments.js';

/**
 * The user changed the page's input from `before` to `after`, and meanwhile the game made its field `current`.
 * Returns what the field would be had the keystroke come after the game's change.
 */
export function rebaseEdit(before: TextEdit, after: TextEdit, current: TextEdit): TextEdit {
  const isSameRange = before.selectionStart === current.selectionStart && before.selectionEnd === current.selectionEnd;
  if (isSameRange && before.value === current.value) return after;
  return before.value === after.value ? moveSelection(before, after, current) : replaceText(before, after, current);
}

function moveSelection(before: TextEdit, after: TextEdit, current: TextEdit): TextEdit {
  const { value } = current;
  const [from, to, own] = [before, after, current].map(({ selectionStart, selectionEnd, backward }) =>
    backward ? [selectionEnd, selectionStart] : [selectionStart, selectionEnd],
  );
  const move = (end: number) => {
    const step = to[end] - from[end];
    // A jump to either end is Home, End or Select All.
    if (Math.abs(step) > 1 && to[end] === 0) return 0;
    if (Math.abs(step) > 1 && to[end] === after.value.length) return value.length;
    const offset = MathUtils.clamp(own[end] + step, 0, value.length);
    // The step was counted in another text, and may end inside a character of this one.
    const character = segment(value, 'grapheme').containing(offset);
    if (!character || character.index === offset) return offset;
    return character.index + (step > 0 ? character.segment.length : 0);
  };
  const hasMoved = String(from) !== String(to);
  const caret = move(1);
  const anchor = hasMoved && to[0] === to[1] ? caret : move(0);
  const [selectionStart, selectionEnd] = [Math.min(anchor, caret), Math.max(anchor, caret)];
  return {
    value,
    selectionStart,
    selectionEnd,
    backward: caret < anchor,
    composition: after.composition && current.composition,
  };
}

/** Finds what was typed and what was deleted on either side of the selection, and does the same at the current one. */
function replaceText(before: TextEdit, after: TextEdit, current: TextEdit): TextEdit {
  const [[head, tail], [ownHead, ownTail]] = [before, current].map(({ value, selectionStart, selectionEnd }) => [
    [...value.slice(0, selectionStart)],
    [...value.slice(selectionEnd)],
  ]);
  const text = [...after.value];
  const caret = [...after.value.slice(0, after.selectionEnd)].length;
  const prefix = countEqual(head, text.slice(0, caret));
  const suffix = countEqual(tail.toReversed(), text.slice(caret).reverse());
  const typed = text.slice(prefix, text.length - suffix).join('');
  // Backspace and Delete take a selection and nothing more.
  const deletes = current.selectionStart === current.selectionEnd;
  const left = ownHead.slice(0, deletes ? Math.max(ownHead.length - (head.length - prefix), 0) : undefined).join('');
  const value = left + typed + ownTail.slice(deletes ? tail.length - suffix : 0).join('');
  const shift = left.length - text.slice(0, prefix).join('').length;
  const move = (offset: number) => MathUtils.clamp(offset + shift, 0, value.length);
  const { selectionStart, selectionEnd, backward, composition } = after;
  const wasEndedByGame = before.composition && !current.composition;
  return {
    value,
    selectionStart: move(selectionStart),
    selectionEnd: move(selectionEnd),
    backward,
    composition: composition && !wasEndedByGame ? [move(composition[0]), move(composition[1])] : undefined,
  };
}

function countEqual(first: readonly string[], second: readonly string[]): number {
  const index = first.findIndex((character, at) => character !== second[at]);
  return index < 0 ? first.length : index;
}
