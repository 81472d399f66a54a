import { expect, test } from 'vitest';
import type { ChangedCall, Finding } from '../backend/types';
import { setOf } from '../permissions/entries';
import { graveRisks, objections, verdictOf } from './verdict';

const changes = {
  behaviour: [],
  compared: 0,
  not_comparable: [],
  permissions_added: [],
  permissions_removed: [],
  tests_removed: [],
  breaking: [],
  additions: [],
};
const bare = {
  checks: [],
  findings: [],
  waived: [],
  tests: [],
  coverage: null,
  changes,
  effective_permissions: setOf([]),
  granted: [],
  flags: [],
  base_version: '1.0.0',
};
const finding = (severity: Finding['severity']): Finding => ({
  rule: 'rule',
  severity,
  message: severity,
  file: 'a.py',
  line: 3,
  fix: '',
  fingerprint: severity,
});

test('what was not looked at is never shown as passed', () => {
  const { Checks, Findings, Answers, Tests } = verdictOf(bare);
  expect([Checks, Findings, Answers, Tests].map(({ status }) => status)).toEqual([
    'skipped',
    'skipped',
    'skipped',
    'warning',
  ]);
});

test('the same answers are claimed only for the calls that were compared', () => {
  const left = [{ function: 'f', args: {}, reason: 'It reads the clock.', private: false }];
  const { Answers } = verdictOf({ ...bare, changes: { ...changes, compared: 3, not_comparable: left } });
  expect(Answers).toEqual({ status: 'passed', value: 'The same', note: 'On 3 of 4 calls' });
});

test('a tool that declares nothing and was granted a host is not called sandbox only', () => {
  const granted = [{ kind: 'net' as const, value: 'api.example.com' }];
  expect(verdictOf(bare).Permissions).toEqual({ status: 'passed', value: 'None', note: 'Sandbox only' });
  expect(verdictOf({ ...bare, granted, effective_permissions: setOf(granted) }).Permissions).toEqual({
    status: 'warning',
    value: '1 granted',
    note: '1 in all',
  });
});

test('the draft of a request for changes quotes no private call', () => {
  const call = { function: 'f', before: 1, after: 2 };
  const behaviour: ChangedCall[] = [
    { ...call, args: { card: '4111' }, source: 'recorded', private: true },
    { ...call, args: { n: 3 }, source: 'example', private: false },
  ];
  expect(objections({ ...bare, changes: { ...changes, behaviour } })).toBe('With n: 3, the answer was 1 and is now 2.');
});

test('an error or a native process asks for a second key, and a warning does not', () => {
  expect(graveRisks({ ...bare, findings: [finding('warning')] })).toEqual([]);
  expect(graveRisks({ ...bare, findings: [finding('error')] })).toEqual(['a.py:3: error']);
  expect(graveRisks({ ...bare, effective_permissions: setOf([{ kind: 'native', value: 'true' }]) })).toHaveLength(1);
});
