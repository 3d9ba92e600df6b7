import { expect, test } from 'vitest';
import { callMember } from '../../src/shared/call-member.js';
import { checkChoice, checkNumber, listNames, withDefaults } from '../../src/shared/check.js';
import { fromReport, TwinloopError, toReport } from '../../src/shared/errors.js';

const LONG = 'long\n'.repeat(100_000);
const NAMES = Array.from({ length: 50_000 }, (_, index) => `name${index}`);

function messageOf(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(TwinloopError);
    return error.message;
  }
}

test.each([
  ['a long string', () => checkNumber('size', LONG), /^INVALID_ARGUMENT: size must be a finite number, but is "long/],
  ['an array of long things', () => checkNumber('size', [LONG, NAMES]), /"long.*", an array of 50000\]\.$/],
  ['an object with no prototype', () => checkNumber('size', [Object.create(null)]), /but is \[an object/],
  ['many choices', () => checkChoice('clip', 'run', NAMES), /"name0", .* and 49\d{3} more, but is "run"\.$/],
  ['long choices', () => checkChoice('clip', 'run', [LONG, 'walk']), /"walk", but is "run"\.$/],
  ['a long option', () => withDefaults('add()', { [LONG]: 1 }, { size: 1 }), /Its options are size\.$/],
  ['many options', () => withDefaults('add()', { sise: 1 }, { ...NAMES, size: 1 }), /options are size, 0, .* more\.$/],
  ['a large API', () => callMember('game', { ...NAMES }, ['jump'], []), /no "jump"\. It offers 0, 1, .* more\.$/],
])('tells of %s in one short line', (_name, action, expected) => {
  const message = messageOf(action);
  expect(message).toMatch(expected);
  expect(message).toMatch(/^.{1,620}$/);
});

test('counts every name that a list leaves out', () => {
  const [, listed, left] = /^(.*) and (\d+) more$/.exec(listNames(NAMES));
  expect(listed.split(', ').length + Number(left)).toBe(NAMES.length);
  expect([listNames([]), listNames(new Set(['a', 2]))]).toEqual(['none', '"a", 2']);
});

test('keeps the cause and the remedy of a message that is too long, across threads too', () => {
  const error = new TwinloopError('LIMIT_REACHED', `emitter "${LONG}" is full. Raise its capacity.`);
  expect(error.message).toMatch(/^LIMIT_REACHED: emitter "long.{1,600}is full\. Raise its capacity\.$/s);
  expect(fromReport(toReport(error, 'GAME_ERROR', '')).message).toBe(error.message);
});

test('reports whatever was thrown, and leaves a long message whole in the stack', () => {
  const report = toReport(new Error(LONG), 'GAME_ERROR', 'game code threw');
  expect([report.detail.length <= 600, report.stack.includes(LONG)]).toEqual([true, true]);
  expect(toReport(Object.create(null), 'GAME_ERROR', 'game code threw').detail).toBe('game code threw: an object');
});
