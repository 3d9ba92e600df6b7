import { invalid } from '../../shared/check.js';
import { Buttons } from './buttons.js';

/** The values of `KeyboardEvent.code`. Browsers add media and system keys of their own, so those go by how they start. */
const CODES = [
  'Key[A-Z]|Digit\\d|F([1-9]|1\\d|2[0-4])|Arrow(Up|Down|Left|Right)|(Shift|Control|Alt|Meta|OS|Bracket)(Left|Right)',
  'Space|Enter|Escape|Tab|Back(space|quote|slash)|Comma|Equal|Minus|Period|Quote|Semicolon|Slash',
  'Insert|Delete|Home|End|Page(Up|Down)|(Caps|Num|Scroll|Fn)Lock|Fn|ContextMenu|PrintScreen|Pause|Help',
  'Numpad(\\d|Add|Subtract|Multiply|Divide|Decimal|Enter|Equal|Comma|Backspace|Hash|Star|(Clear|Memory|Paren)\\w*)',
  'Intl(Backslash|Ro|Yen)|Lang[1-5]|(Non)?Convert|KanaMode|Hiragana|Katakana',
  'Again|Copy|Cut|Find|Open|Paste|Props|Select|Undo|Eject|Power|Sleep|WakeUp|Abort|Resume|Suspend|Hyper|Super|Turbo',
  '(Audio|Brightness|Browser|Display|Keyboard|Launch|Lock|Mail|Media|Microphone|Privacy|Select|Show|Volume|Zoom)\\w+',
  // What browsers give for a key that they do not know.
  'Unidentified|',
];

let pattern: RegExp | undefined;

/** The keyboard, whose keys are named by their place. */
export class Keys extends Buttons<string> {
  /** @internal */
  protected check(code: string): string {
    pattern ??= new RegExp(`^(${CODES.join('|')})$`);
    if (typeof code === 'string' && pattern.test(code)) return code;
    throw invalid('a key', 'a KeyboardEvent.code, such as "KeyW", "Digit1", "Space", "ArrowUp" or "ShiftLeft"', code);
  }
}
