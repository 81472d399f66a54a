// The window says what is so of a proposal's risks, a tool's reach and a version's approval.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { multiplier } from './rig/specs';
import {
  amendAnswers,
  answer,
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
  useWindow,
} from './rig/window';

useWindow();

const row = (tool: string) => rows('Proposals').filter({ has: page.getByRole('link', { name: tool, exact: true }) });

test('a call that fails and a tool with no examples are flagged, and left out of Shift+X', async () => {
  const code = 'def divide(n, offset=0):\n    return 100 // n + offset\n';
  const examples = [{ args: { n: 4 }, result: 25 }];
  const { id } = await core.propose(multiplier('divide', 2, { code, examples, request_args: { n: 0 } }));
  await core.propose(multiplier('unproven', 2, { examples: [] }));
  await core.propose(multiplier('plain'));
  await open(`review/${id}`);
  await textOf(row('plain')).toContain('Nothing to flag');
  await textOf(row('divide')).toMatch(/call fails|crashes/i);
  await textOf(row('unproven')).toMatch(/no example/i);
  await textOf(group('Flags')).toMatch(/own call fails/i);
  await expectAccessible();

  await press('Shift+X', 'Shift+A');
  await textOf(dialog()).toMatch(/Approve 1 tool\?.*plain/);
  await press('Escape');
  await row('divide').getByRole('checkbox').check();
  await button('Approve them').click();
  await textOf(dialog()).toMatch(/Approve 2 tools\?.*divide.*own call fails.*plain/i);
  await expectAccessible();
});

test('what the library granted shows on the next version, and wherever permissions do', async () => {
  const first = multiplier('reaching');
  await core.install(first);
  await core.cli(['grant', 'reaching', '--net', 'api.example.com']);
  const { id } = await core.propose({ ...first, code: `# Doubles.\n${first.code}` });
  await open(`review/${id}`);
  await textOf(group('Verdict')).toMatch(/1 granted/);
  await textOf(section('Proposal')).toMatch(/library granted.*api\.example\.com/);
  await textOf(row('reaching')).toMatch(/grant/i);
  expect(await row('reaching').getByRole('checkbox').count()).toBe(0);
  await expectAccessible();
  await tab('Checks').click();
  await textOf(group('Permissions')).toContain('api.example.com Granted here');

  await core.cli(['approve', String(id)]);
  await open('library');
  await textOf(rows('Tools').filter({ hasText: 'reaching' })).toContain('api.example.com');
  await open('tool/reaching');
  await textOf(main()).toContain('api.example.com Granted here');
  await expectAccessible();
  await tab('Versions').click();
  await button('Make live').click();
  await textOf(dialog()).toContain('Connect to api.example.com (granted here)');
  await expectAccessible();
});

test('a permission that the library revoked is not shown as in reach', async () => {
  const first = multiplier('curbed', 2, { permissions: { net: ['a.example.com', 'b.example.com'] } });
  await core.install(first);
  await core.cli(['revoke', 'curbed', '--net', 'a.example.com']);
  await core.cli(['grant', 'curbed', '--net', 'c.example.com']);
  const { id } = await core.propose({ ...first, code: `# Doubles.\n${first.code}` });
  await open(`review/${id}`);
  await tab('Checks').click();
  await textOf(group('Revoked')).toContain('a.example.com');
  await textOf(group('Permissions')).not.toContain('a.example.com');
  await press('p');
  await textOf(dialog()).toMatch(/Revoked here.*also keeps.*c\.example\.com/);
  await expectAccessible();
});

test('a single file is granted', async () => {
  const path = join(core.project, '.env');
  writeFileSync(path, 'REGION=north\n');
  await core.install({
    name: 'read_text',
    description: 'Read the text of one file.',
    parameters: { path: { type: 'string', required: true, description: 'The file.' } },
    code: 'def read_text(path):\n    with open(path) as file:\n        return file.read()\n',
    permissions: { read: [core.project] },
  });
  const read = () => core.cli(['call', 'read_text', '--args', JSON.stringify({ path })]);
  expect(await read()).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  await open('tool/read_text/permissions');
  await page.getByLabel('Kind of permission').selectOption('read');
  await page.getByLabel('Folder or file').fill(path);
  await button('Grant').click();
  await textOf(group('It may')).toContain('.env Granted here');
  await expectAccessible();
  expect(await read()).toMatchObject({ result: 'REGION=north\n' });
});

test('a version whose approval was undone is marked, and cannot be made live', async () => {
  await core.install(multiplier('regretted', 2));
  const { id, version } = await core.propose(multiplier('regretted', 3));
  await open(`review/${id}`);
  await button('Approve').click();
  await button('Undo', messages()).click();
  await heading('regretted').waitFor();
  await button('Reject').click();
  await answer('Wrong factor.');

  await open('tool/regretted/versions');
  await textOf(page.getByRole('tabpanel').getByRole('listitem').first()).toMatch(/needs a new one.*Withdrawn/);
  expect(await button('Make live').count()).toBe(0);
  await expectAccessible();
  await open('versions/regretted');
  await textOf(page.getByLabel('To version')).toContain(`${version} (withdrawn)`);
  expect(await button(/^Make .* live$/).count()).toBe(0);
});

test('a changed answer to a recorded call is marked private, and kept out of the draft for its author', async () => {
  await core.install(multiplier('billed', 2));
  await core.cli(['call', 'billed', '--args', '{"n": 417}']);
  const { id } = await core.propose(multiplier('billed', 3));
  await open(`review/${id}`);
  await textOf(group(/answers changed/)).toMatch(/shown to people only.*n: 417/);
  await group(/answers changed/)
    .getByRole('img', { name: 'Private' })
    .first()
    .waitFor();
  await expectAccessible();
  await button('Request changes').click();
  const draft = await page.getByLabel('What should change').inputValue();
  expect(draft).toContain('n: 3');
  expect(draft).not.toContain('417');
});

test('running unconfined is offered only where the machine cannot confine, and is asked about', async () => {
  await core.install(multiplier('hosted', 2, { implementation: 'native-python', permissions: { native: true } }));
  const allow = button('Let it run unconfined');
  await open('tool/reaching/permissions');
  await group('It may').waitFor();
  expect(await allow.count()).toBe(0);

  await amendAnswers('tool', (tool) => (tool.cannot_confine = 'the kernel has no Landlock'));
  await open('tool/hosted/permissions');
  await textOf(main()).toMatch(/It does not run.*no Landlock/);
  await expectAccessible();
  await allow.click();
  await question('Let hosted run unconfined?').waitFor();
  await expectAccessible();
  await button('Allow', dialog()).click();
  await textOf(main()).toMatch(/It runs unconfined.*not enforced/);
  await expectAccessible();
  expect(await core.cli(['show', 'hosted'])).toMatchObject({ unconfined: true });
  await button('Require confinement').click();
  await allow.waitFor();
});
