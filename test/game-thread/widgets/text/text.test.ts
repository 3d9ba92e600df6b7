import fc from 'fast-check';
import { createWorld, loadFont, text, unloadFont } from 'twinloop/game';
import { describe, expect, it } from 'vitest';
import { loadBreakRules } from '../../../../src/game-thread/widgets/text/break-opportunities.js';
import { CaretMap } from '../../../../src/game-thread/widgets/text/caret-map.js';
import { getFont } from '../../../../src/game-thread/widgets/text/font.js';
import { breakLines } from '../../../../src/game-thread/widgets/text/line-breaker.js';
import { graphemesOf } from '../../../../src/game-thread/widgets/text/segments.js';
import { stage } from '../stage.js';

await loadBreakRules();
const font = getFont('serif', 20, 400, false);
const broken = (words, width, maxLines = Infinity) => breakLines(words, font, width, maxLines).map((line) => line.text);
const FAMILY = '👨‍👩‍👧';

describe('line breaking', () => {
  it.each([
    ['at spaces, which hang', 'aaa bbb   ccc', 70, ['aaa bbb', 'ccc']],
    ['at newlines, keeping empty lines', 'a\r\n\nb', 70, ['a', '', 'b']],
    ['after a hyphen but not a minus', 'well-known -123', 80, ['well-', 'known', '-123']],
    ['at every other kind of newline', 'a\rb\u2028c\u2029d', 70, ['a', 'b', 'c', 'd']],
    ['round a dash', 'aaaaaa—bbbbbb', 100, ['aaaaaa—', 'bbbbbb']],
    ['after a slash', 'input/output', 100, ['input/', 'output']],
    ['at tabs and other spaces, which hang', 'aaaa\tbbbb\u2009cccc\u3000dddd', 40, ['aaaa', 'bbbb', 'cccc', 'dddd']],
    ['at a soft hyphen, which shows only there', 'aa\u00adaaa\u00adbbb', 60, ['aa\u00adaaa-', 'bbb']],
    ['after a Tibetan syllable', 'ཀཁག་ངཅཆ་', 60, ['ཀཁག་', 'ངཅཆ་']],
    ['never inside a number', 'a $1,000.50', 90, ['a', '$1,000.50']],
    ['never at a no-break space', 'in 10\u00a0km', 60, ['in', '10\u00a0km']],
    ['inside a word only if it is too long', 'abcdefgh', 30, ['abc', 'def', 'gh']],
    ['between Chinese characters', '天地玄黄宇宙洪荒', 60, ['天地玄', '黄宇宙', '洪荒']],
    ['round a Latin word among them', '使用three渲染', 80, ['使用', 'three渲', '染']],
    ['never before closing punctuation', '天地玄。黄', 60, ['天地', '玄。黄']],
    ['never after an opening bracket', '天地「玄」', 60, ['天地', '「玄」']],
    ['never before a small kana or a long vowel mark', 'これはキャー', 80, ['これは', 'キャー']],
    ['between Thai words', 'ภาษาไทยง่าย', 50, ['ภาษา', 'ไทย', 'ง่าย']],
    ['never inside an emoji or a flag', `${FAMILY}🇯🇵👍🏽`, 20, [FAMILY, '🇯🇵', '👍🏽']],
  ])('breaks %s', (_, words, width, lines) => {
    expect(broken(words, width)).toEqual(lines);
  });

  it('ends what is cut off in an ellipsis, between whole characters', () => {
    expect(broken('one two three four five', 80, 2)).toEqual(['one two', 'three f…']);
    expect(broken(FAMILY.repeat(5), 55, 1)).toEqual([`${FAMILY}${FAMILY}…`]);
    expect(broken('one\ntwo', 80, 1)).toEqual(['one…']);
    expect(broken('fits', 40, 1)).toEqual(['fits']);
  });

  it('finds the graphemes that one pass of a segmenter finds, in text of any length (seed 8)', () => {
    const unit = fc.constantFrom('a', '中', FAMILY, '🇯🇵', '🇯', '\u0301', '\u200d', '각', `e${'\u0301'.repeat(300)}`);
    const property = fc.property(fc.string({ unit, maxLength: 200, size: 'max' }), (words) => {
      expect(graphemesOf(words)).toEqual(Array.from(new Intl.Segmenter().segment(words), (part) => part.segment));
    });
    fc.assert(property, { seed: 8, numRuns: 40 });
  });

  it('wraps the longest text that a widget takes', () => {
    expect(broken('天地玄黄。'.repeat(20_000), 400)).toHaveLength(5000);
  });

  it('loses nothing but spaces, and overflows no line (seed 8)', () => {
    const unit = fc.constantFrom('a', 'word', ' ', '-', '\n', '中', '。', '「', 'ゃ', 'مرحبا', FAMILY, 'e\u0301');
    const property = fc.property(
      fc.string({ unit, maxLength: 60 }),
      fc.integer({ min: 20, max: 200 }),
      (words, width) => {
        const lines = breakLines(words, font, width, Infinity);
        expect(lines.flatMap((line) => line.text.split(' ')).join('')).toBe(words.replace(/[ \n]/g, ''));
        expect(lines.filter((line) => line.width > width)).toEqual([]);
      },
    );
    fc.assert(property, { seed: 8, numRuns: 300 });
  });
});

describe('a text widget', () => {
  it('starts each paragraph on the side of its first letter, unless told otherwise', async () => {
    const label = text('abc\n12 שלום abc', { padding: 10 });
    const { drawn } = await stage(label, [220, 72]);
    const placed = () => drawn().map(({ x, y, direction }) => [x, y, direction]);
    expect(placed()).toEqual([
      [10, 30, undefined],
      [100, 56, 'rtl'],
    ]);
    label.set({ direction: 'ltr', textAlign: 'center' });
    expect(placed()).toEqual([
      [95, 30, undefined],
      [55, 56, undefined],
    ]);
  });

  it('refuses what is not a string, or is too long', () => {
    expect(() => text(12)).toThrow(/^INVALID_ARGUMENT: text must be a string/);
    expect(() => text('x'.repeat(100_001))).toThrow(/at most 100000 characters/);
  });
});

describe('a caret map', () => {
  const carets = (value) => {
    const map = new CaretMap(value, font, false);
    return Array.from({ length: value.length + 1 }, (_, offset) => map.xOf(offset));
  };

  it('follows the direction of each run', () => {
    expect(carets('abc')).toEqual([0, 10, 20, 30]);
    expect(carets('אבג')).toEqual([30, 20, 10, 0]);
    expect(carets('a אב c')).toEqual([0, 10, 20, 30, 20, 50, 60]);
    expect(carets('א 1.5')).toEqual([50, 40, 30, 10, 20, 30]);
  });

  it('splits a selection that crosses directions, and never points into a character', () => {
    expect(new CaretMap('abאבג', font, false).spansOf(1, 3).flat()).toEqual([10, 20, 40, 50]);
    const map = new CaretMap(`a${FAMILY}b`, font, false);
    expect([-5, 14, 26, 99].map((x) => map.offsetAt(x))).toEqual([0, 1, 9, 10]);
  });
});

describe('loadFont', () => {
  it('reports a font that cannot be read, and the text still draws', async () => {
    const { world, lines } = await stage(text('Hello', { fontFamily: 'Missing, serif' }));
    expect(await loadFont(world, 'Missing', '/no/such/font.woff2')).toBe(false);
    expect(world.problems.map(({ code }) => code)).toEqual(['ASSET_FETCH_FAILED']);
    expect(lines()).toEqual(['Hello']);
  });

  it('is waited for by a fence', async () => {
    const world = createWorld();
    let loaded = false;
    loadFont(world, 'Some', new Uint8Array(16)).then((result) => {
      loaded = result;
    });
    await world.fence();
    expect(loaded).toBe(true);
  });

  it('keeps one copy of equal fonts, and none of a family that is unloaded', async () => {
    const world = createWorld();
    const size = 2 ** 20;
    const [first, second] = [1, 2].map((byte) => new Uint8Array(size).fill(byte));
    const url = URL.createObjectURL(new Blob([first]));
    const copies = async () => {
      await world.fence();
      world.step(3);
      return Math.round(world.stats().heapUsedBytes / size);
    };
    const before = await copies();
    const loads = [url, url, first, second, first, url].map((source) => loadFont(world, 'Some', source));
    expect(await Promise.all(loads)).not.toContain(false);
    await loadFont(world, 'Some', second);
    await loadFont(world, 'Other', url);
    expect(await copies()).toBe(before + 3);
    unloadFont(world, 'some');
    expect(await copies()).toBe(before + 1);
    await loadFont(world, 'Some', url);
    expect([await copies(), world.problems]).toEqual([before + 2, []]);
  });

  it('refuses bad arguments at the call', () => {
    expect(() => loadFont('Inter', '/a.ttf')).toThrow(/must be a world/);
    expect(() => loadFont(createWorld(), 'A, B', '/a.ttf')).toThrow(/family must be one name/);
    expect(() => loadFont(createWorld(), 'A', '/a.ttf', { wieght: 1 })).toThrow(/no option "wieght"/);
  });
});
