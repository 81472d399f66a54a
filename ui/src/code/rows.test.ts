import { expect, test } from 'vitest';
import type { FileDiff } from '../backend/types';
import { rowsOf, type Layout } from './rows';

/** `signs` has a character a line: `=`, `-` or `+`. */
function laidOut(signs: string, layout: Partial<Layout> = {}, notes: number[] = []) {
  let [older, newer] = [0, 0];
  const lines = [...signs].map((sign) => ({
    old: sign === '+' ? null : ++older,
    new: sign === '-' ? null : ++newer,
    text: sign,
    marks: [],
  }));
  const file: FileDiff = { path: 'a.py', status: 'modified', text: '', binary: false, lines };
  const noted = notes.map((line) => ({ key: `note ${line}`, file: file.path, line }));
  return rowsOf(file, noted, { open: true, whole: false, split: false, ...layout })
    .map((row) => {
      if (row.kind === 'lines') return row.lines.map(({ text }) => text).join('');
      if (row.kind === 'pairs')
        return row.pairs.map(([left, right]) => `(${left?.text ?? ' '}${right?.text ?? ' '})`).join('');
      return row.kind === 'fold' ? `[${row.count}]` : row.kind === 'note' ? '!' : '';
    })
    .join('');
}

const same = (count: number) => '='.repeat(count);

test('folds what is far from a change, unless that is only a few lines', () => {
  expect(laidOut(`${same(20)}-+${same(7)}`)).toBe('[16]====-+=======');
  expect(laidOut(`${same(20)}+`, { whole: true })).toBe(`${same(20)}+`);
});

test('never folds a note away', () => {
  expect(laidOut(`+${same(40)}`, {}, [21])).toBe('+====[11]=====!====[16]');
});

test.each([
  [false, '+!+++++!+!+'],
  [true, '( +)!( +)( +)( +)( +)( +)!( +)!( +)'],
])('puts each note right below its line (side by side: %s)', (split, wanted) => {
  expect(laidOut('+'.repeat(8), { split }, [1, 6, 7])).toBe(wanted);
});

test('puts a note about no line at the top', () => {
  expect(laidOut('+=', {}, [0, 99])).toBe('!!+=');
});

test('side by side, pairs lines within one change only', () => {
  expect(laidOut('--+=++-=+', { split: true })).toBe('(-+)(- )(==)( +)( +)(- )(==)( +)');
});
