import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { CallResult } from '../src/backend/types';
import { multiplier } from './rig/specs';
import {
  attributeOf,
  button,
  core,
  expectAccessible,
  group,
  heading,
  main,
  open,
  page,
  press,
  rows,
  tab,
  textOf,
  useWindow,
} from './rig/window';

const PATIENT = `import time
import toolcrib

def patient(n, offset=0):
    if n == 777 and offset == 777:
        print("waiting for ever")
        toolcrib.progress(0.5, "Half way")
        while True:
            time.sleep(0.05)
    return n * 2 + offset
`;
const NOSY = `import toolcrib

def nosy(n, offset=0):
    if n == 777 and offset == 777:
        toolcrib.call("patient", {"n": 1})
    if n == 778 and offset == 778:
        return "long" * 100_000
    return n * 2 + offset
`;

useWindow(async () => {
  await core.install(multiplier('patient', 2, { code: PATIENT, limits: { timeout_s: 600 } }));
  await core.install(multiplier('nosy', 2, { code: NOSY, returns: undefined }));
});

const provoke = (name: string) => core.cli<CallResult>(['call', name, '--args', '{"n": 777, "offset": 777}']);
const state = () => textOf(page.getByRole('region', { name: 'Run', exact: true }).getByRole('status').first());

test('a call from another process is watched, paused, resumed and stopped', async () => {
  await open('runs');
  const call = provoke('patient');
  await rows('Runs')
    .filter({ has: page.getByRole('img', { name: 'running' }), hasText: 'Call' })
    .getByRole('link')
    .click();
  await textOf(group('Timeline')).toContain('waiting for ever');
  await attributeOf(page.getByRole('progressbar', { name: 'Progress' }), 'aria-valuenow').toBe('50');
  await expectAccessible();

  await button('Pause').click();
  await state().toBe('Paused');
  await button('Resume').click();
  await state().toBe('Running');
  await press('s');
  await state().toBe('Stopped');
  expect((await call).error?.code).toBe('CANCELLED');
});

test('a slow call is stopped from its form', async () => {
  await open('tool/patient/functions');
  await page.getByLabel('n', { exact: true }).fill('777');
  await page.getByLabel('offset').fill('777');
  await press('Enter');
  await button('Stop').click();
  await textOf(group('Answer')).toMatch(/^Stopped/);
});

test('a result that was too large to keep is said to be so', async () => {
  await core.cli(['call', 'nosy', '--args', '{"n": 778, "offset": 778}']);
  await open('runs?tool=nosy');
  await textOf(main()).toContain('Its result was too large to keep.');
});

test('a tool’s tests are started from its page, and run again', async () => {
  await core.propose(multiplier('nosy', 2, { code: 'def nosy(:' }));
  await open('tool/nosy');
  await textOf(main()).toContain('A new version failed its checks.');
  await button('Run tests').click();
  await heading('Tests of nosy').waitFor();
  await state().toBe('Succeeded');
  await textOf(main()).toMatch(/1 of 1 passed.*approved version, 1\.0\.0\. A newer edit failed its checks/);
  const first = page.url();
  await button('Run again').click();
  await expect.poll(() => page.url()).not.toBe(first);
  await state().toBe('Succeeded');
});

test('checks that hang are watched from the queue, and stopped', async () => {
  await open('review');
  const tests = 'import time\n\ndef test_hangs():\n    time.sleep(500)\n';
  const proposing = core.propose(multiplier('hanging', 2, { tests, limits: { timeout_s: 600 } }));
  await page.getByRole('link', { name: 'Watch the run' }).click();
  await textOf(group('Timeline')).toContain('Structure');
  await button('Stop').click();
  await state().toBe('Stopped');
  await textOf(main()).toContain('passed before it was stopped');
  expect((await proposing).state).not.toBe('pending');
});

test('a denial shows the line that would allow it, in the run and in the audit', async () => {
  await provoke('nosy');
  await open('runs?tool=nosy');
  await textOf(group('Timeline')).toMatch(/Denied.*permissions: \{tools: \["patient"\]\}/);

  await open('audit');
  await tab('Denials').click();
  await textOf(rows('Entries')).toMatch(/^\d+ [^]*Deny/);
  await expect.poll(() => rows('Entries').count()).toBe(1);
});

test('the audit is searched, verified and exported', async () => {
  await open('audit');
  await tab('Proposals').click();
  await textOf(rows('Entries')).toContain('sent by its author');
  await expectAccessible();
  await tab('Decisions').click();
  await page.getByRole('searchbox').fill('nosy');
  await expect.poll(() => rows('Entries').count()).toBe(1);
  await rows('Entries').getByRole('button').click();
  await textOf(group('Detail')).toContain('digest');
  await button('Verify the chain').click();
  await textOf(main()).toContain('The chain is intact');
  await expectAccessible();

  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
  const lines = readFileSync(await download.path(), 'utf8')
    .trim()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ action: 'approve', subject: 'nosy' }),
  );
});
