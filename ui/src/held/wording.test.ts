import { expect, test } from 'vitest';
import type { Effect } from '../backend/types';
import { askInWords, gistOf, intentOf, timeLeft } from './wording';

const file = (kind: 'create' | 'delete', path: string, folder = false): Effect => ({
  kind,
  path: `$PROJECT/${path}`,
  folder,
  size: 0,
  digest: null,
  text: null,
});
const post: Effect = { kind: 'request', method: 'POST', url: 'https://a.test/x', headers: {}, body: 1, status: null };

test('deletions are named first, also those of a tool that it calls', () => {
  const inner: Effect = { kind: 'call', tool: 'tidy', args: {}, effects: [file('delete', 'a'), file('delete', 'b')] };
  expect(intentOf([file('create', 'out', true), file('create', 'out/c'), inner])).toBe(
    'delete 2 files and create 1 file and 1 folder',
  );
});

test('one effect is told by its target, and several by what they come to', () => {
  expect(gistOf([post])).toBe('POST a.test/x');
  expect(gistOf([post, file('delete', 'a')])).toBe('delete 1 file and send a POST request');
});

test.each([
  [-5, '0 s'],
  [59_000, '59 s'],
  [3_599_000, '59 min'],
  [86_400_000, '24 h'],
])('%i ms are left', (left, said) => expect(timeLeft(1000 + left, 1000)).toBe(said));

test('a count of calls is what remains', () => {
  expect([askInWords({ calls: 1 }), askInWords({ calls: 4 })]).toEqual(['for the next call', 'for the next 4 calls']);
});
