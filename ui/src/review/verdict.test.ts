import { expect, test } from 'vitest';
import type { ChangedCall, ChangedEffects, Effect, Finding } from '../backend/types';
import { setOf } from '../permissions/entries';
import { graveRisks, objections, verdictOf } from './verdict';

const changes = {
  behaviour: [],
  behaviour_unlisted: 0,
  behaviour_unlisted_private: 0,
  effects: [],
  compared: 0,
  compared_private: 0,
  effects_unlisted: 0,
  effects_unlisted_private: 0,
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
  effects: [],
  effects_observed: false,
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

const deletion: Effect = { kind: 'delete', path: '$PROJECT/a.tmp', folder: false, size: 1, digest: null, text: null };
const request = (method: string): Effect => ({
  kind: 'request',
  method,
  url: 'https://t/',
  headers: {},
  body: null,
  status: 200,
});

function firstVersion(effects: Effect[], missing_fixture: string | null = null) {
  const call = { function: 'f', args: {}, is_request: false, answer: 1, effects, asserted: false, missing_fixture };
  return { ...bare, base_version: null, effects_observed: true, effects: [call] };
}

test('a first version is summed up by the gravest thing that it does, also through another tool', () => {
  const said = (...effects: Effect[]) => verdictOf(firstVersion(effects)).Effects;
  expect(said()).toMatchObject({ status: 'passed', value: 'None' });
  expect(said(request('GET'))).toMatchObject({ status: 'passed', value: 'Reads' });
  expect(said(request('POST'), deletion)).toEqual({ status: 'warning', value: 'Deletes', note: 'Also sends' });
  expect(said({ kind: 'call', tool: 'other', args: {}, effects: [request('DELETE')] }).value).toBe('Deletes');
});

test('effects that were not seen are never called none, or the same', () => {
  const unseen = firstVersion([{ kind: 'unseen', what: 'a server' }]);
  for (const evidence of [
    bare,
    unseen,
    firstVersion([{ kind: 'more', count: 9, digest: 'd' }]),
    firstVersion([], 'a'),
  ]) {
    expect(verdictOf(evidence).Effects.value).toBe('Unknown');
  }
  const compared = { base_version: '1.0.0', changes: { ...changes, compared: 3 } };
  expect(verdictOf({ ...unseen, ...compared }).Effects.value).toBe('Partly known');
  expect(verdictOf({ ...bare, ...compared }).Effects.value).toBe('Unknown');
  expect(verdictOf({ ...firstVersion([]), ...compared }).Effects.value).toBe('The same');
});

test('changed effects are in the verdict, and in the draft unless they are private', () => {
  const call = { function: 'f', before: [], after: [deletion], differences: [{ before: null, after: 0, fields: [] }] };
  const effects: ChangedEffects[] = [
    { ...call, args: { card: '4111' }, source: 'recorded', private: true },
    { ...call, args: { n: 3 }, source: 'example', private: false },
  ];
  const evidence = { ...bare, changes: { ...changes, effects } };
  expect(verdictOf(evidence).Effects).toEqual({ status: 'error', value: 'Deletes more', note: 'On 2 calls' });
  expect(objections(evidence)).toBe('With n: 3, it now also deletes a.tmp.');
});

test('changed answers that are not listed are counted', () => {
  const call: ChangedCall = { function: 'f', args: {}, before: 1, after: 2, source: 'generated', private: false };
  const counted = { ...changes, behaviour: [call], behaviour_unlisted: 40, compared: 70 };
  expect(verdictOf({ ...bare, changes: counted }).Answers).toMatchObject({ value: '41 changed', note: 'Of 70 calls' });
});
