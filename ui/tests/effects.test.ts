import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { multiplier } from './rig/specs';
import {
  amendAnswers,
  button,
  core,
  decidable,
  dialog,
  expectAccessible,
  group,
  heading,
  main,
  messages,
  open,
  page,
  press,
  requestsFor,
  rows,
  textOf,
  useWindow,
} from './rig/window';

const TICKETS = 'https://tracker.example/tickets';

/** It only ever runs on its fixtures. */
const ticket = (name: string, body = '{"title": title}', query = '') => ({
  name,
  description: 'Create a ticket in the tracker and return its id.',
  parameters: { title: { type: 'string', required: true, description: 'Its title.' } },
  code: `import json, os, urllib.request as web

def ${name}(title):
    web.urlopen("https://tracker.example/me").read()
    headers = {"Authorization": "Bearer " + os.environ["TRACKER_TOKEN"]}
    request = web.Request("${TICKETS}${query}", json.dumps(${body}).encode(), headers)
    return json.load(web.urlopen(request))["id"]
`,
  permissions: { net: ['tracker.example'], secrets: { TRACKER_TOKEN: ['tracker.example'] } },
  examples: [
    {
      args: { title: 'Printer jam' },
      http: [
        { url: 'https://tracker.example/me', body: {} },
        { url: TICKETS, method: 'POST', status: 201, body: { id: 5 } },
      ],
      result: 5,
      effects: [{ kind: 'request', method: 'POST' }],
    },
  ],
  request_args: { title: '<b>Lift</b> is stuck' },
});

const sweep = (pattern: string) => ({
  name: 'sweep',
  description: 'Delete the temporary files among the logs, and note why.',
  parameters: { why: { type: 'string', required: true, description: 'The reason.' } },
  code: `import time
from pathlib import Path

def sweep(why):
    for path in Path("logs").glob("${pattern}"):
        path.unlink()
    with open("logs/journal", "a") as journal:
        journal.write(why + "\\n")
    for _ in Path("logs").glob("hold"):
        time.sleep(100)
    return "done"
`,
  permissions: { write: ['$PROJECT/logs'] },
  limits: { timeout_s: 120 },
  examples: [
    {
      args: { why: 'weekly' },
      files: { 'logs/a.tmp': 'x', 'logs/b.txt': 'y', 'logs/journal': 'first\n' },
      result: 'done',
    },
  ],
});

const log = (name: string) => writeFileSync(join(core.project, 'logs', name), 'text\n');

useWindow(async () => {
  mkdirSync(join(core.project, 'logs'));
  await core.install(sweep('*.tmp'));
});

beforeEach(() => page.setViewportSize({ width: 1280, height: 800 }));

test('a first version says what it sends, and which secret it lacks', async () => {
  const { id } = await core.propose(ticket('file_ticket'));
  await open(`review/${id}`);
  await textOf(group('Verdict')).toContain('Effects Sends');
  await textOf(group('The call it means to make')).toMatch(/POST tracker.example\/tickets.*"<b>Lift<\/b> is stuck"/);
  await textOf(group('What it does')).toMatch(/Printer jam.*→ 5.*2 fixtures · effects asserted.*GET.*POST/);
  await expectAccessible();
  await button(/Show the whole call/, group('What it does')).click();
  await button(/201.*Show the whole effect/, group('What it does')).click();
  await textOf(group('Headers')).toContain('authorization: Bearer');
  await textOf(group('Fixtures')).toContain('201 {"id": 5}');
  await group('Asserted effects').scrollIntoViewIfNeeded();
  await expectAccessible();

  await decidable('file_ticket');
  await button(/^Approve/).click();
  await textOf(messages()).toContain('file_ticket needs the secret TRACKER_TOKEN, which is not set');
  await open(`review/${id}`);
  await button('Set it: TRACKER_TOKEN').click();
  await dialog().getByLabel('Value').fill('a-made-up-value');
  await button('Save').click();
  await textOf(main()).not.toContain('is not set');
});

test('a changed request has its differing parts marked', async () => {
  await core.install(ticket('open_ticket'));
  const { id } = await core.propose(ticket('open_ticket', '{"title": title, "public": True}', '?notify=all'));
  await open(`review/${id}`);
  await textOf(group('Verdict')).toMatch(/Answers The same.*Effects Changed/);
  await textOf(group(/Effects changed/).locator('mark')).toMatch(/^\?notify=all "public": true/);
  await expectAccessible();
});

test('a call shows its effects, and is kept only after its example was shown', async () => {
  ['old.tmp', 'payroll.txt'].forEach(log);
  const kept = requestsFor('keep_example');
  await open('tool/sweep/functions');
  await page.getByLabel('why', { exact: true }).fill('disk is full');
  await button('Call').click();
  await textOf(group('Effects')).toContain('Deletes logs/old.tmp');
  await expectAccessible();
  await button('Keep as an example').click();
  await textOf(dialog()).toMatch(/agents and teammates can read it.*disk is full/);
  await textOf(group('The example')).toContain('logs/old.tmp');
  await expectAccessible();
  expect(kept).toEqual([]);
  await button('Propose it').click();
  await button('Review', messages()).click();
  await textOf(group('Verdict')).toContain('Effects The same');
});

test('a version that deletes more is caught on a real call, which the draft leaves out', async () => {
  ['new.tmp', 'payroll.txt'].forEach(log);
  await core.cli(['call', 'sweep', '--args', '{"why": "audit"}']);
  const { id } = await core.propose(sweep('*.t*'));
  await open(`review/${id}`);
  await textOf(rows('Proposals')).toMatch(/with changed effects/);
  await textOf(group('Verdict')).toMatch(/Answers The same.*Effects Deletes more/);
  await textOf(group(/Effects changed/)).toMatch(/real call, replayed.*Now also Deletes logs\/payroll.txt/);
  await expectAccessible();
  await decidable('sweep');
  await press('c');
  const draft = await dialog().getByRole('textbox').first().inputValue();
  expect(draft).toContain('it now also deletes logs/b.txt');
  expect(draft).not.toMatch(/payroll|audit/);
  await press('Escape');

  const { version } = await core.cli<{ version: string }>(['approve', String(id)]);
  await open('tool/sweep/versions');
  await main().locator('a[href^="#/versions"]').first().click();
  await textOf(main()).toContain(version);
  await textOf(group(/Effects changed/)).toContain('Now also Deletes');
  await button(/Show the whole call/)
    .first()
    .click();
  await textOf(group('All before')).toContain('Deletes logs/');
  await expectAccessible();
});

test('a run shows its effects while it is under way, and a stop leaves its files as they were', async () => {
  ['live.tmp', 'hold'].forEach(log);
  await open('runs');
  const call = core.cli(['call', 'sweep', '--args', '{"why": "wait to be watched"}']);
  await rows('Runs')
    .filter({ has: page.getByRole('img', { name: 'running' }) })
    .getByRole('link')
    .click();
  await textOf(group('Effects')).toMatch(/so far.*Deletes logs\/live.tmp/);
  await expectAccessible();
  await button(/^Stop/).click();
  await call;
  await textOf(main()).toMatch(/Stopped.*logs\/live.tmp/);
  await textOf(group('Effects')).toContain('It wrote, sent and called nothing');
  expect(existsSync(join(core.project, 'logs/live.tmp'))).toBe(true);
});

test('a trial shows what it did on fixtures', async () => {
  const { id } = await core.propose(ticket('try_ticket'));
  await open(`review/${id}`);
  await heading('try_ticket').waitFor();
  await press('t');
  await button('Run on fixtures').click();
  await textOf(group('Effects')).toMatch(/nothing real was changed.*POST tracker.example\/tickets/);
});

test('a long list is folded, and says what is grave or unknown in it', async () => {
  const { id } = await core.propose(multiplier('busy'));
  await amendAnswers('review', ({ effects: [call] }) => {
    const file = { folder: false, size: 30_000, digest: 'd', text: 'line\n'.repeat(6000) };
    if (!call) return;
    call.missing_fixture = 'GET https://tracker.example/next';
    call.effects = [
      { kind: 'unseen', what: 'what the upstream server did' },
      ...Array.from({ length: 497 }, (_, n) => ({ kind: 'create' as const, path: `$PROJECT/${n}\u202E`, ...file })),
      { kind: 'delete', path: '$PROJECT/last', ...file },
      { kind: 'more', count: 40, digest: 'd' },
    ];
  });
  await open(`review/${id}`);
  await textOf(group('What it does')).toMatch(
    /Not seen.*U\+202E.*Show 100 of 496 more.*1 deletion.*not listed.*stopped early/,
  );
  await page.setViewportSize({ width: 1024, height: 700 });
  await expectAccessible();
});

test('a changed effect keeps a tool out of those ticked at once', async () => {
  const noting = (key: string) =>
    multiplier('noting', 2, {
      code: `import toolcrib\n\ndef noting(n, offset=0):\n    toolcrib.state["${key}"] = n\n    return n * 2 + offset\n`,
    });
  await core.install(noting('last'));
  const { id } = await core.propose(noting('newest'));
  await core.propose(multiplier('calm', 7, { description: 'Count the days in a number of weeks.' }));
  await open(`review/${id}`);
  await heading('noting').waitFor();
  await press('Shift+X');
  await expect.poll(() => page.getByLabel('Tick calm').isChecked()).toBe(true);
  expect(await page.getByLabel('Tick noting').isChecked()).toBe(false);
  await press('x', 'Shift+A');
  await textOf(dialog()).toMatch(/noting.*with changed effects/);
});
