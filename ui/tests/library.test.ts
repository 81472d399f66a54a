import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { CallResult, VersionSummary } from '../src/backend/types';
import { multiplier } from './rig/specs';
import {
  answer,
  attributeOf,
  button,
  core,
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
  rows,
  tab,
  textOf,
  title,
  useWindow,
} from './rig/window';

useWindow(async () => {
  await core.install(multiplier('double', 2, { tags: ['math'] }));
  await core.install(multiplier('online', 2, { permissions: { net: ['api.example.com'] } }));
  await core.install(multiplier('scale', 2));
  await core.install(multiplier('scale', 3));
});

const call = (name: string, n: number) => core.cli<CallResult>(['call', name, '--args', JSON.stringify({ n })]);
const names = () => textOf(rows('Tools').getByRole('link'));

test('the library is searched and filtered', async () => {
  await open('library');
  await names().toBe('double online scale');
  await expectAccessible();

  await page.getByLabel('Permission', { exact: true }).selectOption('Network');
  await names().toBe('online');
  await page.getByLabel('Tag').selectOption('math');
  await button('Show all tools').click();
  await press('/');
  await page.keyboard.type('sca');
  await names().toBe('scale');
  await press('Enter');
  await textOf(title()).toBe('scale');
});

test('a disabled tool is not served, and the switch follows another process', async () => {
  await open('library');
  await page.getByRole('switch', { name: 'Enable double' }).click();
  await textOf(rows('Tools').first()).toContain('Disabled');
  expect((await call('double', 1)).status).toBe('error');
  await core.cli(['enable', 'double']);
  await page.getByRole('switch', { name: 'Enable double', checked: true }).waitFor();
});

test('the switch follows a change that is taken back before the list has loaded again', async () => {
  await open('library');
  await names().toContain('double');
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/api/tools', (route) => released.then(() => route.continue()));
  await page.getByRole('switch', { name: 'Enable double' }).click();
  await textOf(rows('Tools').first()).toContain('Disabled');
  await core.cli(['enable', 'double']);
  release();
  await page.getByRole('switch', { name: 'Enable double', checked: true }).waitFor();
});

test('a tool is called from its form, measured, and the call kept as an example', async () => {
  await open('tool/double/functions');
  const n = page.getByLabel('n', { exact: true });
  await n.fill('5000');
  await button('Call').click();
  await textOf(group('Answer')).toContain('OUT_OF_RANGE');
  await attributeOf(n, 'aria-invalid').toBe('true');

  await n.fill('21');
  const [request] = await Promise.all([page.waitForRequest('**/api/call'), press('Enter')]);
  expect(request.postDataJSON().args).toEqual({ n: 21 });
  await textOf(group('Result')).toBe('42');
  await button(/Benchmark/).click();
  await textOf(main()).toMatch(/Benchmark of 50 calls.*p99/);
  await expectAccessible();

  await button('Copy definition').click();
  await textOf(messages()).toContain('Copied');
  expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).name).toBe('double');

  await button('Keep as an example').click();
  await button('Propose it').click();
  await button('Review', messages()).click();
  await heading('double').waitFor();
  await textOf(page.locator('.line.added')).toContain('42');
});

test('a disabled tool says so in place of its form, which keeps what was typed', async () => {
  await open('tool/scale/functions');
  await page.getByLabel('n', { exact: true }).fill('7');
  await page.getByRole('switch', { name: 'Enabled' }).click();
  await textOf(page.getByRole('tabpanel')).toContain('This tool is disabled.');
  expect(await button('Call').count()).toBe(0);
  await expectAccessible();

  await page.getByRole('switch', { name: 'Enabled' }).click();
  await button('Call').click();
  await textOf(group('Result')).toBe('21');
});

test('a form keeps every digit, the keys that it has no field for, and its answer', async () => {
  await open('tool/double/functions');
  await tab('JSON').click();
  await page.getByLabel('Arguments', { exact: true }).fill('{"n": 1, "offset": 9007199254740993, "colour": "red"}');
  await tab('Form').click();
  await textOf(main()).toContain('Also sent: colour: "red"');
  await expectAccessible();
  await tab('JSON').click();
  expect(await page.getByLabel('Arguments', { exact: true }).inputValue()).toMatch(/9007199254740993,\s+"colour"/);
  await tab('Form').click();
  await button('Leave out').click();
  await button('Call').click();
  await textOf(group('Result')).toBe('9007199254740995');

  await link('Open the run').click();
  await textOf(group('Arguments')).toContain('9007199254740993');
  await page.goBack();
  await textOf(group('Result')).toBe('9007199254740995');
});

test('usage and failures follow calls from another process', async () => {
  await open('tool/online');
  await textOf(main()).toContain('No calls in the last thirty days');
  await call('online', 1);
  await call('online', -1);
  await textOf(group('Recent failures')).toContain('OUT_OF_RANGE');
  await textOf(main()).toContain('Calls 2 Success 50%');
  await expectAccessible();
});

test('a host is granted and revoked, and a bad one is refused', async () => {
  await open('tool/online/permissions');
  await page.getByLabel('Host').fill('not a host');
  await button('Grant').click();
  await page.getByRole('alert').waitFor();
  await page.getByLabel('Host').fill('files.example.com');
  await button('Grant').click();
  await textOf(group('It may')).toContain('files.example.com Granted here');
  await button('Revoke net: api.example.com').click();
  await textOf(group('Revoked')).toContain('api.example.com');
  await expectAccessible();
  expect(await core.cli(['show', 'online'])).toMatchObject({ effective_permissions: { net: ['files.example.com'] } });
});

test('two versions are compared, and the older made live', async () => {
  await open('tool/scale');
  await tab('Versions').click();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/api/compare', (route) => held.then(() => route.continue()), { times: 1 });
  await page.getByRole('link', { name: 'What changed' }).click();
  await page.getByRole('heading', { name: /files? changed/ }).waitFor();
  await page.getByText('Running both versions').waitFor();
  await expectAccessible();
  release();
  await textOf(group(/answers? changed/)).toMatch(/n: 3.*6.*9/);
  await tab('Split').click();
  await textOf(page.locator('.pair .changed')).toMatch(/^2 3/);
  await expectAccessible();

  await button('Make 1.0.0 live').click();
  await answer();
  expect((await call('scale', 5)).result).toBe(10);
});

test('either of two old versions can be made live, and a disabled tool is said to stay so', async () => {
  await core.install(multiplier('online', 3));
  await core.install(multiplier('online', 4));
  await core.cli(['disable', 'online']);
  const [, second, first] = await core.cli<VersionSummary[]>(['history', 'online']);
  await open(`versions/online?from=${first?.version}&to=${second?.version}`);
  await button(`Make ${first?.version} live`).waitFor();
  await button(`Make ${second?.version} live`).click();
  await textOf(dialog()).toContain('online is disabled, and stays so');
  await answer();
  await textOf(messages()).toContain('but it is disabled');
  await button('Enable', messages()).click();
  await expect.poll(async () => (await call('online', 5)).result).toBe(15);
});

test('a tool is exported, a spec proposed by its path, and a new tool started', async () => {
  await open('tool/double');
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Export' }).click();
  await answer(core.project);
  expect(existsSync(join(core.project, 'double/SKILL.md'))).toBe(true);

  await open('library');
  const spec = join(core.project, 'spec.json');
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Propose a folder' }).click();
  await dialog().getByRole('textbox').fill(spec);
  await press('Enter');
  await textOf(dialog().getByRole('alert')).toContain('spec.json');
  writeFileSync(spec, JSON.stringify(multiplier('from_disk')));
  await press('Enter');
  await heading('from_disk').waitFor();

  await open('library');
  await button('New tool').click();
  await answer('fresh_start');
  await open('review');
  await textOf(rows('Proposals')).toContain('fresh_start');
});

test('a TypeScript tool is started, read with its types coloured, and found by its runtime', async () => {
  await open('library');
  await button('New tool').click();
  await dialog().getByLabel('Name').fill('typed_start');
  await dialog().getByLabel('Runtime').selectOption('TypeScript');
  await answer();
  await open('review');
  await rows('Proposals').getByRole('link', { name: 'typed_start' }).click();
  await textOf(page.locator('.line .syntax-name')).toContain('string');
  await button('Approve').click();
  await open('library');
  await page.getByLabel('Runtime').selectOption('TypeScript');
  await expect.poll(() => rows('Tools').allInnerTexts()).toEqual([expect.stringContaining('typed_start')]);
});
