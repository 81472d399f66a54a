import { expect, test } from 'vitest';
import { readJson, writeJson } from './json';

test.each([
  '9007199254740993',
  '[-9223372036854775808,18446744073709551615,9007199254740991,0.30000000000000004]',
  '{"id":9007199254740993,"text":"a\\":9007199254740993","none":null}',
  '{"__proto__":{"hidden":1},"isLosslessNumber":true,"toJSON":1,"id":9007199254740993}',
])('%s is read and written with the same digits and keys', (text) => {
  expect(writeJson(readJson(text))).toBe(text);
});

test('an integer that a double holds stays a number', () => {
  expect(readJson('[9007199254740991, 9007199254740992]')).toEqual([9007199254740991, 9007199254740992n]);
});

test('other values are laid out as the browser does', () => {
  const value = { list: [], object: {}, absent: undefined, inner: [{ text: 'a\n' }, null] };
  expect(writeJson(value, 2)).toBe(JSON.stringify(value, null, 2));
});
