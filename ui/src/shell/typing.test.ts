import { expect, test } from 'vitest';
import { TypingDetector } from './typing';

/** The keys that count as shortcuts, when `text` is typed at an even pace. */
function shortcutsIn(text: string, everyMs: number) {
  const typing = new TypingDetector();
  return [...text].filter((key, index) => !typing.character(index * everyMs, 'ajru'.includes(key))).join('');
}

test.each([
  ['jja', 100, 'jja'],
  ['bad', 100, ''],
  ['hurrajarara', 300, ''],
  ['ba', 1000, 'a'],
])('of %j, with a key every %i ms, the shortcuts are %j', (text, everyMs, shortcuts) => {
  expect(shortcutsIn(text, everyMs)).toBe(shortcuts);
});

test('a shortcut works at once after the text was left on purpose', () => {
  const typing = new TypingDetector();
  typing.character(0, false);
  typing.reset();
  expect(typing.character(10, true)).toBe(false);
});
