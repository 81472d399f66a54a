import { expect, test } from 'vitest';
import { assignments, headers, lines, names } from './lists';

test('blank parts and the space around parts are dropped', () => {
  expect(names(' a, b\r\n\nc,')).toEqual(['a', 'b', 'c']);
  expect(lines('a, b\r\n\n c')).toEqual(['a, b', 'c']);
});

test('a value may hold an equals sign, and a line with none is named', () => {
  expect(assignments('URL = /x?a=1\r\nEMPTY=')).toEqual({ URL: '/x?a=1', EMPTY: '' });
  expect(() => assignments('A=1\nloose')).toThrow('loose');
});

test('a header’s name ends at its first colon or equals sign', () => {
  expect(headers('Cookie: a=1\nX-From=http://here')).toEqual({ Cookie: 'a=1', 'X-From': 'http://here' });
  expect(() => headers('Bearer abc=')).toThrow('not a header');
});
