import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { multiplier } from './rig/specs';
import {
  address,
  answer,
  button,
  core,
  dialog,
  expectAccessible,
  group,
  link,
  main,
  messages,
  open,
  page,
  press,
  rows,
  section,
  tab,
  textOf,
  useWindow,
} from './rig/window';

/** Fourteen tools are checked, and some fetch their packages first. */
const INSTALL_MS = 300_000;

useWindow();

test('the first run installs the starter pack and connects a client', { timeout: 2 * INSTALL_MS }, async () => {
  await page.goto(address);
  await textOf(main()).toContain('Welcome to Toolcrib');
  expect(page.url()).not.toContain('token');
  await button('Connect Cursor').click();
  await textOf(main()).toContain('Connected');
  expect(JSON.parse(readFileSync(join(core.scratch, '.cursor/mcp.json'), 'utf8')).mcpServers).toHaveProperty(
    'toolcrib',
  );
  await expectAccessible();

  await button('Check and install', group('Starter pack')).click();
  await group('Starter pack').getByText('1 tool waits for review').waitFor({ timeout: INSTALL_MS });
  // A tool that runs as a process is never approved for the person.
  await textOf(group('Starter pack')).toMatch(/15 of 16 tools.*curve_fit waits for review/);
  await button('Go to the review queue').click();
  await textOf(rows('Proposals')).toContain('curve_fit');
  await link(/^Library/).click();
  await textOf(rows('Tools')).toMatch(/csv.profile/);
});

test('a client whose settings cannot be read says so, and keeps them', async () => {
  const file = join(core.scratch, '.claude.json');
  writeFileSync(file, '{ not json');
  await open('settings');
  await button('Connect Claude Code').click();
  await textOf(section('Clients').locator('.bad').first()).toMatch(/json/i);
  expect(readFileSync(file, 'utf8')).toBe('{ not json');
});

test('a client is disconnected', async () => {
  await open('settings');
  await button('Disconnect Cursor').click();
  await button('Connect Cursor').waitFor();
  expect(readFileSync(join(core.scratch, '.cursor/mcp.json'), 'utf8')).not.toContain('toolcrib');
});

test('a variable reaches a tool, and a bad name is refused', async () => {
  const code = 'import os\n\ndef region():\n    return os.environ.get("REGION")\n';
  await core.install({ name: 'region', description: 'Name the region in use.', parameters: {}, code });
  await open('settings');
  await page.getByPlaceholder('Variable').fill('the region');
  await page.getByLabel('Its value').fill('north');
  await press('Enter');
  await textOf(section('Variables').getByRole('alert')).toContain('needs a name like');
  await page.getByPlaceholder('Variable').fill('REGION');
  await press('Enter');
  await textOf(section('Variables')).toContain('REGION = north');
  await expectAccessible();
  expect(await core.cli(['call', 'region'])).toMatchObject({ result: 'north' });
  await button('Remove REGION').click();
  await button('Remove', dialog()).click();
  await textOf(section('Variables')).not.toContain('REGION');
});

test('a profile keeps what an edit does not touch, and its token is shown once', async () => {
  await open('settings/access');
  await button('Add a profile').click();
  await dialog().getByLabel('Name', { exact: true }).fill('reader');
  await dialog().getByLabel('Allow only some').check();
  await dialog().getByLabel('Allowed tools').fill('csv-*, region');
  await button('Describe a tool in other words').click();
  await dialog().getByLabel('Tool', { exact: true }).fill('region');
  await dialog().getByLabel('What agents read').fill('Where we are.');
  await expectAccessible();
  await answer();
  await button('Edit reader').click();
  await answer('Reads tables');
  await textOf(section('Profiles')).toContain('reader Reads tables Allows only csv-*, region');
  expect(readFileSync(join(core.home, 'profiles/reader/profile.yaml'), 'utf8')).toContain('Where we are.');

  await button('Add a token').click();
  await dialog().getByLabel('Profile').selectOption('reader');
  await dialog().getByLabel('Name').fill('laptop');
  await answer();
  await textOf(section('Tokens')).toMatch(/laptop Profile reader.*tc_\w{48}/);
  await expectAccessible();
  await page.reload();
  await button('Remove laptop').waitFor();
  expect(await page.content()).not.toContain('tc_');
  await button('Remove laptop').click();
  await answer();
  await textOf(section('Tokens')).toContain('There is none');
});

test('a rule that denies nothing is pointed out, on every screen, until it is mended', async () => {
  await core.cli(['profile', 'set', 'strict', '--deny', 'purge']);
  await open('settings/access');
  await textOf(section('Profiles')).toContain('No tool is named purge.');
  await open('library');
  await button(/Show \d+ notices?/).click();
  await textOf(dialog()).toContain('strict No tool is named purge.');
  await expectAccessible();
  await core.cli(['profile', 'remove', 'strict']);
  await textOf(dialog()).not.toContain('purge');

  // The starter pack has a tool whose secret is not set.
  await link('Open settings', dialog()).click();
  await expect.poll(async () => (await section('Secrets').boundingBox())?.y).toBeLessThan(200);
});

test('the policy takes effect, and follows the command line', async () => {
  await open('settings');
  await Promise.all([page.waitForResponse('**/api/set_setting'), page.getByLabel('Approve safe versions').check()]);
  expect((await core.propose(multiplier('harmless'))).state).toBe('approved');
  await core.cli(['config', 'set', 'policy', 'review']);
  await page.getByRole('radio', { name: 'Review everything', checked: true }).waitFor();
});

test('a secret is set, never shown, and removed', async () => {
  await open('settings');
  await button('Add a secret').click();
  await dialog().getByLabel('Name').fill('API_TOKEN');
  await dialog().getByLabel('Value').fill('a-test-value');
  await press('Enter');
  await textOf(section('Secrets')).toContain('API_TOKEN In a file');
  expect(await page.content()).not.toContain('a-test-value');
  await expectAccessible();

  await button('Remove API_TOKEN').click();
  await button('Remove', dialog()).click();
  await textOf(section('Secrets')).not.toContain('API_TOKEN');
});

test('a folder, a limit and the theme are kept', async () => {
  const folder = join(core.project, 'mine');
  mkdirSync(folder);
  await open('settings');
  await button('Add a folder of your own').click();
  await answer(folder);
  await page.getByLabel('Keep recorded calls for').fill('7');
  await press('Enter');
  await textOf(messages()).toContain('Saved');
  await tab('Dark').click();

  await page.reload();
  await textOf(section('Watched folders')).toContain(folder);
  expect(await page.getByLabel('Keep recorded calls for').inputValue()).toBe('7');
  expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
});

test('tools are admitted to code mode once each, and removed', async () => {
  const admitted = () => core.cli(['config', 'get', 'run_code_tools']);
  await open('settings/access');
  for (const typed of ['forecast', 'forecast, annex__lookup']) {
    await button('Admit a tool').click();
    await answer(typed);
    await button('Remove forecast').waitFor();
  }
  await button('Remove annex__lookup').waitFor();
  expect(await admitted()).toEqual(['forecast', 'annex__lookup']);
  await button('Admit a tool').scrollIntoViewIfNeeded();
  await expectAccessible();

  await button('Remove forecast').click();
  await textOf(section('Code mode')).not.toContain('forecast');
  expect(await admitted()).toEqual(['annex__lookup']);
});

test('without its token the page shows nothing of the library', async () => {
  await page.goto(new URL('/#/library', address).href);
  await textOf(main()).toContain('This page needs its token');
});

test('a core that has gone is reported', async () => {
  await open('settings');
  await section('Policy').waitFor();
  await core.stopServing();
  await textOf(page.getByRole('alert')).toContain('Disconnected');
  await page.getByLabel('Approve safe versions').click();
  await textOf(section('Policy')).toContain('did not answer');
  await page.getByRole('radio', { name: 'Review everything', checked: true }).waitFor();
});
