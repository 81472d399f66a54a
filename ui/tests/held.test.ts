// A call that asks first is shown exactly, and only the answer that was meant for it reaches it.

import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import type { CallResult, HeldCall } from '../src/backend/types';
import { OLD_NOTES, readNotes, resetNotes, tidier } from './rig/notes';
import { multiplier } from './rig/specs';
import { Tracker } from './rig/tracker';
import {
  answer,
  button,
  core,
  decidable,
  dialog,
  expectAccessible,
  group,
  heading,
  link,
  main,
  messages,
  open,
  page,
  press,
  requestsFor,
  rows,
  tab,
  textOf,
  useWindow,
} from './rig/window';

const tracker = new Tracker();

useWindow(async () => {
  await tracker.start();
  resetNotes();
  await core.install(tracker.tool('file_ticket'));
  await core.install(tidier('tidy'));
  await core.cli(['ask', 'tidy', 'on']);
});

const held = () => core.cli<HeldCall[]>(['held']);
const call = (name: string, args: object) => core.cli<CallResult>(['call', name, '--args', JSON.stringify(args)]);
const detail = () => page.getByRole('region', { name: 'Held call', exact: true });
const card = () => group('It waits for you');
const foot = () => page.getByRole('status', { name: 'Calls that wait' });
const answerable = (within: Locator = detail()) => within.locator('button[aria-disabled=false]').first().waitFor();
const asking = () => page.getByRole('combobox', { name: 'Ask me first' });

/** Starts a call in another process, and answers once it is held. */
async function hold(title: string, times = 1) {
  const { length: before } = await held();
  const result = call('file_ticket', { title, times });
  await expect.poll(async () => (await held()).length).toBe(before + 1);
  return { result };
}

beforeEach(async () => {
  tracker.titles = [];
  await core.cli(['ask', 'file_ticket', 'on']);
});

afterEach(async () => {
  for (const { id } of await held()) await core.cli(['deny', String(id), '-m', 'The test has ended.']);
});

afterAll(() => tracker.close());

test('a held request is announced on any screen, shown exactly, and sent only once allowed', async () => {
  await open('library');
  const result = call('file_ticket', { title: '<b>Lift</b> is stuck' });
  await textOf(foot()).toContain('1 call waits for you. file_ticket wants to send a POST request.');
  await textOf(link(/^Held calls/)).toContain('1');
  await expect.poll(() => page.title()).toBe('(1) Toolcrib');
  await expectAccessible();

  await foot().getByRole('link').click();
  await textOf(detail()).toMatch(/Called by reviewer.*Expires in (59|60) min/);
  await textOf(group('If you allow it')).toContain(`POST http://${tracker.host}/tickets?notify=all not sent`);
  await textOf(group('Headers')).toContain('x-team: facilities');
  await textOf(group('Body')).toContain('"title": "<b>Lift</b> is stuck"');
  await answerable();
  await expectAccessible();
  expect(tracker.titles).toEqual([]);

  await press('a');
  expect(await result).toMatchObject({ status: 'success', result: 1 });
  expect(tracker.titles).toEqual(['<b>Lift</b> is stuck']);
  await textOf(main()).toContain('No call waits for you');
  await expectAccessible();
});

test('held files are shown as differences, and a denial reaches the caller and the audit', async () => {
  await open('held');
  const result = call('tidy', { item: 'buy milk' });
  await textOf(detail()).toContain('It wants to delete 1 file, change 1 file and create 1 file.');
  await textOf(group('If you allow it')).toMatch(/Changes notes\/todo.txt.*-buy milk/);
  await textOf(group('It held')).toContain('half a thought');
  await answerable();
  await expectAccessible();
  await press('d');
  await answer('The draft is still needed.');
  expect((await result).error).toMatchObject({
    code: 'PERMISSION_DENIED',
    message: expect.stringContaining('The draft is still needed.'),
  });
  expect(readNotes()).toEqual(OLD_NOTES);

  await open('audit');
  await tab('Held calls').click();
  await textOf(rows('Entries').first()).toMatch(/reviewer Deny call tidy.*The draft is still needed/);
  await expectAccessible();
});

test('a typed reason outlasts the calls that come and go, and goes to the call that it was begun for', async () => {
  await hold('first');
  const second = await hold('second');
  await open('held');
  await textOf(group('Arguments')).toContain('first');
  await press('j');
  await textOf(group('Arguments')).toContain('second');
  await answerable();
  await button('Deny').click();
  await dialog().getByRole('textbox').pressSequentially('Not this');
  await hold('third');
  await core.cli(['allow', String((await held())[0]?.id)]);
  await textOf(page.locator('[role=listitem]')).toMatch(/file_ticket.*file_ticket/);
  await expectAccessible();
  await answer(' one.');
  expect((await second.result).error?.message).toContain('Not this one.');
  expect(await held()).toMatchObject([{ args: { title: 'third' } }]);
});

test('a run of clicks allows one call, also when the same call asks again at once', async () => {
  await hold('twice', 2);
  await hold('other');
  const sent = requestsFor('allow');
  await open('held');
  await answerable();
  const box = await button('Allow').boundingBox();
  const [x, y] = [(box?.x ?? 0) + 20, (box?.y ?? 0) + 10];
  await page.mouse.dblclick(x, y);
  await textOf(group('Arguments')).toContain('other');
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  await press('j');
  await page.mouse.click(x, y);
  await press('a');
  await textOf(messages()).toContain('This call has only just appeared');
  expect(sent).toEqual(['allow']);
  await expect.poll(async () => (await held()).length).toBe(2);
  expect(tracker.titles).toEqual(['twice']);
});

test('a call that was answered elsewhere gives its place to no other', async () => {
  await hold('shown');
  await hold('next');
  await open('held');
  await answerable();
  await core.cli(['deny', String((await held())[0]?.id), '-m', 'No.']);
  await heading('This call no longer waits').waitFor();
  await press('a');
  await expectAccessible();
  await link('Show the next').click();
  await textOf(group('Arguments')).toContain('next');
  expect(tracker.titles).toEqual([]);
});

test('a call from the form is answered in the form, which keeps it over a look elsewhere', async () => {
  await hold('from another process');
  await open('tool/file_ticket/functions');
  await page.getByLabel('title', { exact: true }).fill('From the form');
  await button('Call').click();
  await textOf(card()).toContain('From the form');
  await open('library');
  await open('tool/file_ticket/functions');
  await answerable(card());
  await card().scrollIntoViewIfNeeded();
  await expectAccessible();
  await button('Allow', card()).click();
  await textOf(group('Answer')).toMatch(/Returned.*POST/);
  expect(tracker.titles).toEqual(['From the form']);
});

test('a waiting run is answered on its page, with no more asking after that', async () => {
  const { result } = await hold('Door squeaks');
  await open('runs');
  await page.getByLabel('State').selectOption('waiting');
  await rows('Runs').getByRole('link').click();
  await textOf(card()).toContain('Door squeaks');
  await answerable(card());
  await expectAccessible();
  await button('Allow and stop asking').click();
  expect((await result).status).toBe('success');
  expect((await call('file_ticket', { title: 'Unasked' })).status).toBe('success');
  expect(tracker.titles).toEqual(['Door squeaks', 'Unasked']);
});

test('a waiting run is stopped', async () => {
  const { result } = await hold('Never mind');
  await open('held');
  await link('Open the run').click();
  await button('Stop').click();
  expect((await result).error?.code).toBe('CANCELLED');
  await card().waitFor({ state: 'detached' });
  await textOf(foot()).toBe('');
  expect(tracker.titles).toEqual([]);
});

test('a real trial asks in its form, unless that is unticked', async () => {
  const { id } = await core.propose(tracker.tool('on_trial', { request_args: { title: 'Tried' } }));
  await open(`review/${id}`);
  await tab('Try it').click();
  const permit = page.getByRole('checkbox', { name: /^Connect to/ });
  await permit.check();
  await button('Run once for real').click();
  await answerable(card());
  await card().scrollIntoViewIfNeeded();
  await expectAccessible();
  await button('Deny', card()).click();
  await answer('Wrong tracker.');
  await textOf(group('Answer')).toMatch(/PERMISSION_DENIED.*Wrong tracker/);
  expect(tracker.titles).toEqual([]);

  await permit.check();
  await page.getByLabel('Ask me before').uncheck();
  await button('Run once for real').click();
  await textOf(group('Answer')).toContain('Returned');
  expect(tracker.titles).toEqual(['Tried']);
  expect(await page.getByLabel('Ask me before').isChecked()).toBe(true);
});

test('asking is offered beside Approve and on the page of a tool that can change something', async () => {
  const harmless = await core.propose(multiplier('harmless'));
  const { id } = await core.propose(tracker.tool('on_probation'));
  await open(`review/${harmless.id}`);
  await decidable('harmless');
  expect(await button('Ask me first').count()).toBe(0);

  await open(`review/${id}`);
  await decidable('on_probation');
  await button('Ask me first').click();
  await expectAccessible();
  await page.getByRole('menuitem', { name: /first 5 calls/ }).click();
  await textOf(messages()).toContain('on_probation');
  await open('tool/on_probation');
  await expect.poll(() => asking().inputValue()).toBe('for the next 5 calls');

  const result = call('on_probation', { title: 'One' });
  await textOf(foot()).toContain('on_probation');
  await core.cli(['allow', String((await held())[0]?.id)]);
  await result;
  await expect.poll(() => asking().inputValue()).toBe('for the next 4 calls');
  await expectAccessible();
  await asking().selectOption('Always');
  await expect.poll(() => core.cli(['show', 'on_probation'])).toMatchObject({ ask: 'always' });

  const next = await core.propose(tracker.tool('on_probation', { description: 'File one ticket or more.' }));
  await open(`review/${next.id}`);
  await textOf(main()).toContain('This tool asks you first, always. Approve keeps that.');
  await decidable('on_probation');
  await press('a');
  await expect.poll(() => core.cli(['show', 'on_probation'])).toMatchObject({ ask: 'always', version: next.version });
});

test('the wait is set in Settings, and a call that nobody answers does nothing', async () => {
  await open('settings');
  const wait = page.getByLabel('Wait for an answer for');
  await wait.fill('1');
  await press('Enter');
  await textOf(messages()).toContain('Saved');
  await page.getByRole('switch', { name: 'Also ask in the client’s chat' }).click();
  await page.getByRole('switch', { name: 'Also ask in the client’s chat', checked: true }).waitFor();
  await expectAccessible();
  expect((await call('file_ticket', { title: 'Unheard' })).error?.code).toBe('TIMEOUT');
  await textOf(foot()).toBe('');
  expect(tracker.titles).toEqual([]);
  await core.cli(['config', 'set', 'ask_timeout_s', '3600']);
});
