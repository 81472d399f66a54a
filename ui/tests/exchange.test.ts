// Tools into and out of the library.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Core } from './rig/core';
import { multiplier } from './rig/specs';
import {
  answer,
  button,
  core,
  dialog,
  expectAccessible,
  group,
  heading,
  link,
  main,
  open,
  page,
  press,
  question,
  section,
  tab,
  textOf,
  title,
  useWindow,
} from './rig/window';

useWindow(() => core.install(multiplier('double')));

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const writeSkill = (root: string, name: string, body = 'Be brief.') =>
  write(
    join(root, name, 'SKILL.md'),
    `---\nname: ${name}\ndescription: How to write ${name}, when asked for them.\n---\n\n${body}\n`,
  );

const git = (folder: string, ...args: string[]) =>
  execFileSync('git', ['-C', folder, '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    env: core.env,
    stdio: 'pipe',
  });

async function withAnotherLibrary(use: (other: Core) => Promise<void>) {
  const other = new Core();
  await other.cli(['config', 'set', 'search_model', 'none']);
  await use(other).finally(() => other.close());
}

test('a tree is imported past its bad item, and a client’s skills are offered', async () => {
  const tree = join(core.project, 'tree');
  writeSkill(tree, 'letters');
  write(join(tree, 'broken/SKILL.md'), '');
  write(join(tree, 'wrong.json'), JSON.stringify(multiplier('wrong', 2, { code: 'def wrong(:' })));
  writeSkill(join(core.scratch, '.claude/skills'), 'notes', 'See [the script](scripts/greet.py).');
  write(join(core.scratch, '.claude/skills/notes/scripts/greet.py'), 'print("hello")\n');

  await open('library');
  await button('Import').click();
  await dialog().getByRole('textbox').fill(`${tree}-missing`);
  await press('Enter');
  await textOf(dialog().getByRole('alert')).toContain('tree-missing');
  await press('Escape');
  await button('Import').click();
  await button('Import notes').waitFor();
  expect(await dialog().getByRole('alert').count()).toBe(0);
  await dialog().getByRole('textbox').fill(tree);
  await press('Enter');
  await textOf(group('1 imported')).toContain('letters Waiting');
  await textOf(group('1 failed the checks')).toContain('wrong Failed');
  await textOf(group('1 left out')).toContain('broken');
  await expectAccessible();

  await dialog().getByLabel('Approve all').check();
  await button('Import notes').click();
  await textOf(group('1 imported')).toContain('notes Approved');
  await group('In your clients’ folders').waitFor({ state: 'detached' });
  await press('Escape');

  await link('notes').click();
  await textOf(title()).toBe('notes');
  await link('the script').click();
  await textOf(group('The file')).toMatch(/scripts\/greet.py.*print\("hello"\)/);
  await expectAccessible();
  await press('Escape');
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Make a tool of a script' }).click();
  await dialog().getByLabel('Folders to read').fill('$PROJECT/tree');
  await press('Escape');
  await textOf(dialog()).toContain('again to discard what you typed');
  await expectAccessible();
  await button('Propose').click();
  await textOf(main()).toMatch(/greet.*Imported.*Read from \$PROJECT\/tree/);
});

test('a repository is added as a pack, installed from, updated and removed', async () => {
  const repository = join(core.project, 'office');
  writeSkill(repository, 'memos');
  git(repository, 'init');
  git(repository, 'add', '.');
  git(repository, 'commit', '-m', 'Add memos');

  await open('library');
  await button('Packs').click();
  await dialog().getByLabel('Git URL').fill(pathToFileURL(repository).href);
  await press('Enter');
  await button('Install memos').click();
  await link('Waiting: memos').waitFor();
  await textOf(group('Office pack')).toContain('1 tool waits for review');
  expect(await button(/install/i, group('Office pack')).count()).toBe(0);
  await expectAccessible();

  writeSkill(repository, 'minutes');
  git(repository, 'add', '.');
  git(repository, 'commit', '-m', 'Add minutes');
  await button('Update the packs').click();
  await textOf(group('Office pack')).toContain('minutes');
  await button('Remove', group('Office pack')).click();
  await button('Remove', question('Remove the office pack?')).click();
  await group('Office pack').waitFor({ state: 'detached' });
});

test('the definitions are shown in a provider’s form', async () => {
  await open('library');
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Show the definitions' }).click();
  await tab('Anthropic').click();
  await textOf(group('Definitions')).toMatch(/"name": "double".*"input_schema"/);
  await expectAccessible();
});

test('another MCP server is added, reviewed and asked for changes', () =>
  withAnotherLibrary(async (other) => {
    await open('settings/access');
    await button('Add a server').click();
    await dialog().getByLabel('Name').fill('annex');
    await dialog()
      .getByLabel('Program', { exact: true })
      .fill(other.env.TOOLCRIB_BIN ?? '');
    await dialog().getByLabel('Arguments').fill(`--home\n${other.home}\nserve`);
    await dialog().getByLabel('Variables').fill(`TOOLCRIB_KEYRING=off\nTOOLCRIB_CACHE=${other.env.TOOLCRIB_CACHE}`);
    await expectAccessible();
    await button('Ask for its tools').click();
    await heading('annex').waitFor();
    await textOf(main()).toContain('MCP server');
    await expectAccessible();
    await core.cli(['approve', page.url().split('/').at(-1) ?? '']);

    await other.install(multiplier('halve'));
    await open('settings/access');
    await button('Look for changes').click();
    await link('Review its change').waitFor();
    await expectAccessible();
  }));

test('a server at an address is sent the headers that were typed, and Cancel stops waiting for it', async () => {
  const sent: IncomingHttpHeaders[] = [];
  const unanswered: ServerResponse[] = [];
  let answers = true;
  const server = createServer((request, response) => {
    sent.push(request.headers);
    if (answers) response.writeHead(403).end();
    else unanswered.push(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  await open('settings/access');
  await button('Add a server').click();
  await dialog().getByLabel('Name', { exact: true }).fill('depot');
  await tab('An address').click();
  const { port } = server.address() as AddressInfo;
  await dialog().getByLabel('Address', { exact: true }).fill(`http://127.0.0.1:${port}/mcp`);
  await dialog().getByLabel('Headers').fill('X-Region: north\nX-Api-Key: a-made-up-key');
  await expectAccessible();
  await button('Ask for its tools').click();
  await textOf(dialog()).toContain('403');
  expect(sent[0]).toMatchObject({ 'x-region': 'north', 'x-api-key': 'a-made-up-key' });

  answers = false;
  const adding = page.waitForResponse('**/api/add_upstream');
  await button('Ask for its tools').click();
  await expect.poll(() => unanswered.length).toBeGreaterThan(0);
  await button('Cancel').click();
  expect((await (await adding).json()).error.message).toContain('cancelled');
  expect(JSON.stringify(await core.cli(['proposals']))).not.toContain('depot');
  await textOf(title()).toBe('Settings');
});

test('a trusted teammate’s approval goes live with a sync', () =>
  withAnotherLibrary(async (other) => {
    git(other.project, 'init', '--bare');
    await other.install(multiplier('quadruple', 4));
    await other.cli(['sync', other.project]);

    await open('settings/sharing');
    await page.getByLabel('Teammate').fill('colleague');
    await page.getByLabel('Their key').fill('too short');
    await press('Enter');
    await textOf(section('Team').getByRole('alert')).toContain('64 hex digits');
    await page.getByLabel('Their key').fill((await other.cli<{ key: string }>(['team', 'key'])).key);
    await press('Enter');
    await button('Stop trusting colleague').waitFor();
    await page.getByLabel('Git remote').fill(other.project);
    await press('Enter');
    await button('Sync now').click();
    await textOf(section('Team')).toMatch(/quadruple.*Last synced/);
    expect(await core.cli(['call', 'quadruple', '--args', '{"n": 2}'])).toMatchObject({ result: 8 });
    await expectAccessible();
  }));

test('skills are kept in a client’s folder, and the library is backed up', async () => {
  const [mirror, backups] = [join(core.scratch, 'mirror'), join(core.scratch, 'backups')];
  mkdirSync(backups);
  await open('settings/sharing');
  await button('Add a skills folder').click();
  await answer(mirror);
  expect(existsSync(join(mirror, 'double/SKILL.md'))).toBe(true);
  await button('Back up now').click();
  await answer(backups);
  await textOf(section('Backup')).toContain(join(backups, readdirSync(backups)[0] ?? 'nothing'));
  await expectAccessible();
  await button(/Take them out/).click();
  await button('Take them out', dialog()).click();
  await expect.poll(() => readdirSync(mirror)).toEqual([]);
});
