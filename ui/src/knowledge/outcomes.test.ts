import { expect, test } from 'vitest';
import { tally } from './outcomes';

test('files that were removed or refused are not counted as added', () => {
  const done = ['removed: it is gone', 'updated as file-1', 'removed: it is gone'];
  const error = { code: 'IO', message: 'It cannot be read.', hint: null } as const;
  const outcomes = [...done.map((detail) => ({ name: 'a.md', detail, error: null })), { name: 'b', detail: '', error }];
  expect(tally(outcomes)).toBe('1 updated, 2 removed');
});
