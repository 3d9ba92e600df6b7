import { expect, test } from 'vitest';
import { rebaseEdit } from '../../../../src/game-thread/widgets/text/rebase-edit.js';

const at = (value, caret) => ({ value, selectionStart: caret, selectionEnd: caret, backward: false });

test('moves the caret over a whole character of a text that the game has changed', () => {
  expect(rebaseEdit(at('ab', 2), at('ab', 1), at('ab😀', 4))).toMatchObject(at('ab😀', 2));
  expect(rebaseEdit(at('ab', 0), at('ab', 1), at('😀ab', 0))).toMatchObject(at('😀ab', 2));
});
