import { expect, test } from 'vitest';
import type { Effect, JsonValue } from '../backend/types';
import { clip, marksOf, type Piece } from './marks';

const post = (body: JsonValue, more = {}): Effect => ({
  kind: 'request',
  method: 'POST',
  url: 'https://tracker/tickets',
  headers: {},
  body,
  status: 201,
  ...more,
});
const file = (text: string): Effect => ({
  kind: 'create',
  path: '$PROJECT/a',
  folder: false,
  size: 1,
  digest: 'd',
  text,
});
const written = (pieces: Piece[]) => pieces.map(({ text, marked }) => (marked ? `«${text}»` : text)).join('');

function now(before: Effect, after: Effect, ...fields: string[]) {
  const { target, details } = marksOf(after, before, fields, 'after');
  return [target, ...details.map(({ pieces }) => pieces)].map(written);
}

test('a body has its new and its changed keys marked, in whatever order they come', () => {
  const [, body] = now(post({ a: { x: 1, y: 2 }, n: 1 }), post({ n: 2, a: { y: 2, x: 1 }, cc: 'all' }), 'body');
  expect(body).toBe('{"n": «2», "a": {"y": 2, "x": 1}, «"cc": "all"»}');
});

test('a long body leaves out what is the same', () => {
  const rows = (last: number) => ({ rows: [...Array(2000).keys(), last], done: true });
  expect(now(post(rows(1)), post(rows(2)), 'body')[1]).toBe('{"rows": […, «2»], …}');
});

test('the part of an address and the header that differ are marked', () => {
  const before = post(null, { headers: { accept: 'text/csv', 'x-mode': 'dry' } });
  const after = post(null, { url: 'https://tracker/tickets?all=1', headers: { accept: 'text/csv', 'x-mode': 'real' } });
  expect(now(before, after, 'url', 'headers')).toEqual(['tracker/tickets«?all=1»', 'x-mode: «real»']);
});

test('a query that was only reordered is not marked', () => {
  const at = (query: string, n: number) => post({ n }, { url: `https://t/?${query}` });
  expect(now(at('a=1&b=2', 1), at('b=2&a=1', 2), 'body')[0]).toBe('t/?b=2&a=1');
});

test('a file shows the lines that differ, with one line around them', () => {
  expect(now(file('a\nb\nc\nd\ne\nf\ng\n'), file('a\nb\nc\nD\ne\nf\ng\n'), 'text')[1]).toBe('…\nc\n«D\n»e\n…\n');
});

test('texts that differ in too many places are marked from the first to the last', () => {
  const lines = (word: string) => [...Array(3000).keys()].map((n) => `${word}${n}\n`).join('');
  expect(now(file(`top\n${lines('a')}end`), file(`top\n${lines('b')}end`), 'text')[1]).toBe(`top\n«${lines('b')}»end`);
});

test('a clipped text says so, and has no marks beyond its end', () => {
  const pieces = [
    { text: 'abcdef', marked: false },
    { text: 'g', marked: true },
  ];
  expect(clip(pieces, 3, 1)).toEqual({ text: 'abc', ranges: [], cut: true });
  expect(clip(pieces, 7, 1)).toEqual({ text: 'abcdefg', ranges: [[6, 7]], cut: false });
});
