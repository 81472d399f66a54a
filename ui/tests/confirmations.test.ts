// What destroys something, or has a real effect, is asked about first.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Team } from '../src/backend/types';
import { multiplier } from './rig/specs';
import {
  amendAnswers,
  answer,
  attributeOf,
  button,
  core,
  dialog,
  expectAccessible,
  group,
  heading,
  main,
  messages,
  open,
  page,
  press,
  question,
  rows,
  section,
  tab,
  textOf,
  title,
  useWindow,
} from './rig/window';

useWindow();

const call = (name: string, n: number) => core.cli(['call', name, '--args', JSON.stringify({ n })]);

async function choose(command: string) {
  await button('More actions').click();
  await page.getByRole('menuitem', { name: command }).click();
}

/** Enter is enough, since the focus starts on Cancel. */
async function decline(title: string | RegExp) {
  await question(title).waitFor();
  await press('Enter');
  await question(title).waitFor({ state: 'detached' });
}

async function agree(title: string | RegExp) {
  await question(title).locator('[type=submit]').click();
  await question(title).waitFor({ state: 'detached' });
}

async function addSecret(name: string, value: string) {
  await button('Add a secret').click();
  await dialog().getByLabel('Name').fill(name);
  await dialog().getByLabel('Value').fill(value);
  await press('Control+Enter');
}

test('a benchmark of a tool that may use the model asks first', async () => {
  await core.install(multiplier('pondering', 2, { permissions: { model: true } }));
  await open('tool/pondering/functions');
  await page.getByLabel('n', { exact: true }).fill('4');
  await button('Call').click();
  await button(/Benchmark/).click();
  await textOf(question(/Benchmark/)).toContain('model');
  await expectAccessible();
  await decline(/Benchmark/);
  await textOf(main()).not.toContain('Benchmark of');
  expect(await page.getByRole('alert').count()).toBe(0);

  await button(/Benchmark/).click();
  await agree(/Benchmark/);
  await textOf(main()).toContain('Benchmark of 50');
});

test('turning recording off asks first, and the runs then say that they were not recorded', async () => {
  await core.install(multiplier('noted'));
  await call('noted', 21);
  const recording = page.getByRole('switch', { name: 'Record its arguments' });
  await open('tool/noted/permissions');
  await recording.click();
  await decline(/Stop recording/);
  expect(await core.cli(['show', 'noted'])).toMatchObject({ recording: true });
  await recording.click();
  await agree(/Stop recording/);
  await attributeOf(recording, 'aria-checked').toBe('false');

  await open('runs?tool=noted');
  await textOf(rows('Runs').first()).toContain('not recorded');
  await textOf(main()).toContain('Accesses Not recorded');
  await expectAccessible();
});

test('a shorter retention asks first, and a no puts the number back', async () => {
  await core.install(multiplier('kept'));
  await call('kept', 21);
  const field = page.getByLabel('Keep recorded calls for');
  await open('settings');
  const before = await field.inputValue();
  await field.fill('0');
  await press('Enter');
  await question('Keep fewer runs?').waitFor();
  await expectAccessible();
  await decline('Keep fewer runs?');
  await expect.poll(() => field.inputValue()).toBe(before);
  expect(await core.cli(['config', 'get'])).toMatchObject({ retention_days: Number(before) });

  await field.fill('0');
  await press('Enter');
  await agree('Keep fewer runs?');
  await textOf(messages()).toContain('Saved');
  await open('runs?tool=kept');
  await textOf(main()).toContain('Accesses Not recorded');
});

test('replacing or removing a secret asks first, and names the tool that uses it', async () => {
  await core.cli(['secret', 'set', 'SHOP_KEY'], 'the-first-value');
  const permissions = { net: ['api.example.com'], secrets: { SHOP_KEY: ['api.example.com'] } };
  await core.install(multiplier('shopper', 2, { permissions }));
  await open('settings');
  await addSecret('SHOP_KEY', 'the-second-value');
  await textOf(question('Replace SHOP_KEY?')).toContain('shopper');
  await expectAccessible();
  // The key that sent the form does not answer the question, and Esc leaves the form as it was.
  await press('Control+Enter', 'Escape');
  await question('Replace SHOP_KEY?').waitFor({ state: 'detached' });
  expect(await dialog().getByLabel('Value').inputValue()).toBe('the-second-value');
  await press('Control+Enter');
  await agree('Replace SHOP_KEY?');
  await textOf(messages()).toContain('SHOP_KEY is kept');

  await button('Remove SHOP_KEY').click();
  await textOf(question('Remove SHOP_KEY?')).toContain('shopper');
  await decline('Remove SHOP_KEY?');
  await button('Remove SHOP_KEY').click();
  await agree('Remove SHOP_KEY?');
  await textOf(section('Secrets')).toContain('Asked for, and not set');
});

test('a new secret warns of files that hold its value, and one that cannot be read says why', async () => {
  await core.install(multiplier('careless', 2, { files: { 'notes.txt': 'Use a-pasted-value here.\n' } }));
  await amendAnswers('settings', ({ secrets }) => {
    for (const secret of secrets) if (secret.kept_in) secret.problem = 'the keyring is locked';
  });
  await open('settings');
  await addSecret('PASTED', 'a-pasted-value');
  await textOf(messages()).toMatch(/also kept elsewhere.*careless/);
  await textOf(section('Secrets')).toMatch(/PASTED.*The keyring is locked/);
  await section('Variables').scrollIntoViewIfNeeded();
  await expectAccessible();
});

test('a second key under a trusted name asks first', async () => {
  const [first, second] = [
    'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
    '3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c',
  ];
  const trusted = async () => (await core.cli<Team>(['team', 'show'])).trusted;
  await core.cli(['team', 'trust', 'ada', first]);
  await open('settings/sharing');
  await page.getByLabel('Teammate').fill('ada');
  await page.getByLabel('Their key').fill(second);
  await button('Trust').click();
  await decline(/Trust this key/);
  expect(await trusted()).toEqual([{ name: 'ada', key: first }]);
  await button('Trust').click();
  await agree(/Trust this key/);
  await textOf(group('Trusted keys')).toContain(second);
});

test('a tool is removed, then erased, and the audit tells of both', async () => {
  const { id } = await core.install(multiplier('leaving'));
  await open('tool/leaving');
  await choose('Remove from the library');
  await decline(/Remove leaving/);
  expect(await call('leaving', 1)).toMatchObject({ result: 2 });
  await choose('Remove from the library');
  await agree(/Remove leaving/);
  await textOf(title()).toBe('Library');
  expect(existsSync(join(core.home, 'skills/leaving'))).toBe(false);

  await open(`review/${id}`);
  await button('Erase the tool').waitFor();
  await expectAccessible();
  await button('Erase the tool').click();
  await agree(/Erase leaving/);
  await textOf(messages()).toContain('Erased leaving');
  await heading('leaving').waitFor({ state: 'detached' });

  await open('audit');
  await tab('Removals').click();
  await textOf(rows('Entries')).toMatch(/Erase leaving.*Remove leaving/);
  await expectAccessible();
});

test('a live tool is erased from its page', async () => {
  const { id } = await core.install(multiplier('wiped'));
  await open('tool/wiped');
  await choose('Erase for good');
  await question(/Erase wiped/).waitFor();
  await expectAccessible();
  await agree(/Erase wiped/);
  await textOf(title()).toBe('Library');
  await expect(core.proposal(id)).rejects.toThrow('NOT_FOUND');
});

test('a proposal is erased, here or by another process, and leaves the screen', async () => {
  const { id } = await core.propose(multiplier('unwanted'));
  const other = await core.propose(multiplier('unwanted_too'));
  await open(`review/${id}`);
  await choose('Erase the proposal');
  await agree(/Erase proposal/);
  await heading('unwanted_too').waitFor();
  await expect(core.proposal(id)).rejects.toThrow('NOT_FOUND');

  await core.cli(['erase', '--proposal', String(other.id)]);
  await heading('unwanted_too').waitFor({ state: 'detached' });
});

test('agents’ shells are trusted only after a question, and the memory budget is saved', async () => {
  const trust = page.getByRole('switch', { name: 'Trust agents’ shells' });
  await open('settings');
  await trust.click();
  await decline(/Trust agents/);
  expect(await core.cli(['config', 'get'])).toMatchObject({ trust_agent_shells: false });
  await trust.click();
  await answer();
  await textOf(section('Policy')).toContain('can approve its own tools');
  await expectAccessible();

  await page.getByLabel('Let all calls share').fill('2048');
  await press('Enter');
  await textOf(messages()).toContain('Saved');
  await expectAccessible();
  expect(await core.cli(['config', 'get'])).toMatchObject({ trust_agent_shells: true, memory_budget_mb: 2048 });
});
