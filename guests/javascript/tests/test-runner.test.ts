import { expect, test } from 'vitest';
import { run } from './scripted-host.ts';

interface Report {
  name: string;
  status: string;
  detail: string | null;
  line: number | null;
}

function runTests(files: Record<string, string>, job?: object) {
  const outcome = run('export const double = (n) => n * 2;', {
    files,
    job: { mode: 'tests', files: Object.keys(files), ...job },
  });
  const reports = outcome.ok as Report[];
  return { ...outcome, reports, summary: reports.map(({ name, status }) => `${status}: ${name}`) };
}

test('node:test files are run, and each test is sent as it ends', () => {
  const { reports, summary, requests } = runTests({
    'tests.js': `import test, { describe, it } from 'node:test'; import assert from 'node:assert/strict'; import { double } from './implementation.js';
      test('doubles', () => assert.equal(double(2), 4));
      describe('group', () => {
        it('is wrong', async () => {
          await 0; assert.deepEqual([double(2)], [5]); });
        it('waits', { skip: 'not today' }, () => assert.fail());
      });
      test.todo('later');`,
  });
  expect(summary).toEqual(['passed: doubles', 'failed: group > is wrong', 'skipped: group > waits', 'skipped: later']);
  expect(reports[0]).toMatchObject({ file: 'tests.js', line: 2, detail: null });
  expect(reports[1]).toMatchObject({
    line: 5,
    detail: 'AssertionError: Expected [ 4 ] to equal [ 5 ]\n    at tests.js:5',
  });
  expect(requests.filter(({ op }) => op === 'test')).toEqual(reports.map((report) => ({ op: 'test', ...report })));
});

test('hooks wrap their tests, even failing ones', () => {
  const { logs } = runTests({
    'tests.js': `const say = (text) => () => console.log(text);
      beforeAll(say('all')); afterAll(say('end')); beforeEach(say('outer')); afterEach(say('/outer'));
      describe('d', () => { beforeEach(say('inner')); afterEach(say('/inner')); it('a', () => null.x); });
      describe.skip('s', () => { beforeAll(say('never')); it('b', say('never')); });`,
  });
  expect(logs).toEqual(['all', 'outer', 'inner', '/inner', '/outer', 'end']);
});

test('subtests, callbacks, tables and skipping from within', () => {
  const { summary } = runTests({
    'tests.js': `test('parent', async (t) => { await t.test('good', () => {}); t.test('bad', () => null.x); });
      test('node callback', (t, done) => setTimeout(done, 5, new Error('no')));
      test('jest callback', (done) => { setTimeout(() => done(new Error('no')), 5); });
      test.each([[1, 2], [2, 2]])('%i is less than %i', (a, b) => expect(a).toBeLessThan(b));
      test('skips', (t) => t.skip());`,
  });
  expect(summary).toEqual([
    'passed: parent > good',
    'failed: parent > bad',
    'failed: parent',
    'failed: node callback',
    'failed: jest callback',
    'passed: 1 is less than 2',
    'failed: 2 is less than 2',
    'skipped: skips',
  ]);
});

test('a test that hangs or forgets an await fails alone', () => {
  const { summary, reports } = runTests({
    'tests.js': `import assert from 'node:assert';
      test('hangs', () => new Promise(() => {}));
      test('forgets', () => { assert.rejects(async () => 1); });
      test('handles', async () => { await assert.rejects(assert.rejects(async () => 1)); });`,
  });
  expect(summary).toEqual(['failed: hangs', 'failed: forgets', 'passed: handles']);
  expect(reports[1]?.line).toBe(3);
});

test('a file that does not load is one failure, and fail_fast stops there', () => {
  const files = { 'a.test.js': "test('unseen', () => {});\nnull.x;", 'b.test.js': "test('fine', () => {});" };
  expect(runTests(files).summary).toEqual(['failed: a.test.js', 'passed: fine']);
  expect(runTests(files, { fail_fast: true }).reports).toMatchObject([{ name: 'a.test.js', line: 2 }]);
  expect(runTests({ 'tests.js': '' }).reports).toEqual([]);
});

test.each([
  ['(1).toBe(1)', '({}).toBe({})'],
  ['({ a: 1, b: undefined }).toEqual({ a: 1 })', '({ a: 1, b: 2 }).toEqual({ a: 1 })'],
  ['([1]).toStrictEqual([1])', '({ b: undefined }).toStrictEqual({})'],
  ['({ a: { b: 1, c: 2 } }).toMatchObject({ a: { b: 1 } })', '({ a: [1, 2] }).toMatchObject({ a: [1] })'],
  ['(0.1 + 0.2).toBeCloseTo(0.3)', '(0.31).toBeCloseTo(0.3)'],
  ['([1]).not.toContain(2)', '("ab").not.toContain("b")'],
  ['({ a: [{ b: 1 }] }).toHaveProperty("a[0].b", 1)', '({ a: 1 }).toHaveProperty("b")'],
  ['(() => null.x).toThrow(TypeError)', '(() => {}).toThrow()'],
  ['(Promise.reject(new Error("ab"))).rejects.toThrow("b")', '(Promise.resolve(1)).rejects.toBe(1)'],
  ['(Promise.resolve(1)).resolves.toBe(1)', '(Promise.resolve(1)).resolves.toBe(2)'],
  ['({ a: 1 }).toEqual({ a: expect.any(Number) })', '([1]).toEqual(expect.arrayContaining([2]))'],
])('expect%s passes, and expect%s fails', (good, bad) => {
  const { reports } = runTests({
    'tests.js': `import { it, expect } from 'vitest'; it('a', () => expect${good}); it('b', () => expect${bad});`,
  });
  expect(reports.map(({ status }) => status)).toEqual(['passed', 'failed']);
  expect(reports[1]?.detail).toMatch(/^AssertionError/);
});

test('a rejection that nothing handles fails its own test', () => {
  const { summary } = runTests({
    'tests.js': `test('forgets', () => [1].forEach(async (n) => { await n; expect(n).toBe(2); }));
      test('fails twice', () => { Promise.reject(1); throw 2; });
      test('next', () => {});`,
  });
  expect(summary).toEqual(['failed: forgets', 'failed: fails twice', 'passed: next']);
});
