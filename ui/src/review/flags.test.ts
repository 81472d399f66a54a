import { expect, test } from 'vitest';
import type { Flag } from '../backend/types';
import { nothingToFlag, tonedFlags } from './flags';

const untested: Flag = { kind: 'untested', text: 'no example asserts a result' };
const finding: Flag = { kind: 'findings', text: '1 finding' };

test('only a pending proposal that the core did not flag has nothing to flag', () => {
  expect(nothingToFlag({ state: 'pending', flags: [] })).toBe(true);
  expect(nothingToFlag({ state: 'pending', flags: [untested] })).toBe(false);
  expect(nothingToFlag({ state: 'checking', flags: [] })).toBe(false);
});

test('every flag is kept in the core’s words, the gravest first', () => {
  expect(tonedFlags({ flags: [untested, finding], safety_level: 'safe' })).toEqual([
    { ...finding, tone: 'bad' },
    { ...untested, tone: 'warn' },
  ]);
});
