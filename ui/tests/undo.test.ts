// Undo names the last thing that was done, and takes back exactly that. Drafts outlive dialogs, revisions and the page.

import { expect, test } from 'vitest';
import type { ProposalSummary } from '../src/backend/types';
import { multiplier } from './rig/specs';
import {
  answer,
  attributeOf,
  button,
  core,
  decidable,
  dialog,
  expectAccessible,
  heading,
  link,
  main,
  messages,
  open,
  page,
  press,
  question,
  rows,
  tab,
  textOf,
  useWindow,
} from './rig/window';

useWindow();

const stateOf = async (id: number) => (await core.proposal(id)).state;

async function show(tool: string, id: number) {
  await open(`review/${id}`);
  await decidable(tool);
}

async function undo(name: string) {
  await press('u');
  await question(`Undo ${name}?`).waitFor();
  await answer();
  await textOf(messages()).toContain(`Undid ${name}`);
}

test('a proposal ends the welcome for good, and a batch is undone whole', async () => {
  await open('review');
  await textOf(main()).toContain('Welcome to Toolcrib');
  const ids = [];
  for (const name of ['one', 'two', 'three']) ids.push((await core.propose(multiplier(`batch_${name}`))).id);
  await decidable('batch_one');
  await expect.poll(() => rows('Proposals').getByRole('checkbox').count()).toBe(3);
  await press('Shift+X', 'Shift+A');
  await answer();
  await textOf(main()).toContain('The queue is clear');

  await tab('Decided').click();
  await textOf(main()).toContain('1.0.0 is live.');
  await press('u');
  await textOf(question('Undo the approval of 3 tools?')).toContain('library: batch_one, batch_two, batch_three.');
  await expectAccessible();
  await answer();
  await textOf(messages()).toContain('Undid the approval of 3 tools');
  expect(await Promise.all(ids.map(stateOf))).toEqual(['pending', 'pending', 'pending']);
  expect((await core.cli<ProposalSummary[]>(['proposals'])).flatMap(({ flags }) => flags)).toEqual([]);

  await link(/^Review/).click();
  await attributeOf(tab('Waiting'), 'aria-selected').toBe('true');
});

test('a narrowing is undone before the approval that came first, and a permission can be ticked again', async () => {
  const permissions = { read: ['$PROJECT'] };
  const code = 'def reader(n, offset=0):\n    with open("n.txt") as file:\n        return int(file.read())\n';
  const examples = [{ args: { n: 1 }, files: { 'n.txt': '7' }, result: 7 }];
  const first = await core.propose(multiplier('earlier'));
  const { id, digest } = await core.propose(multiplier('reader', 2, { permissions, code, examples }));
  await show('earlier', first.id);
  await press('a');
  await textOf(messages()).toContain('Approved earlier');

  await show('reader', id);
  await press('p');
  await dialog().getByRole('checkbox').uncheck();
  await press('Escape');
  await button('Go on narrowing').click();
  await answer();
  await textOf(main()).toContain('It failed its checks');
  await expectAccessible();
  await button('Permissions').click();
  expect(await dialog().getByRole('checkbox').isChecked()).toBe(false);
  await press('Escape');

  await undo('narrowing reader');
  expect(await core.proposal(id)).toMatchObject({ state: 'pending', digest });
  expect(await stateOf(first.id)).toBe('approved');
  await undo('the approval of earlier');
  expect(await stateOf(first.id)).toBe('pending');
});

test('undo leaves a decision that has since been replaced, and says when a tool would leave', async () => {
  const { id } = await core.propose(multiplier('contested'));
  await show('contested', id);
  await press('r');
  await answer('Not needed.');
  await core.cli(['reopen', String(id)]);
  await core.cli(['approve', String(id)]);
  await open('audit');
  await press('u');
  await textOf(messages()).toContain('Nothing was undone');

  await open(`review/${id}`);
  await textOf(main()).toContain('1.0.0 is live.');
  await press('u');
  await textOf(question('Undo the approval of contested?')).toContain('contested leaves the library');
  await press('Enter');
  expect(await stateOf(id)).toBe('approved');
});

test('comments, a reason and edits outlive Esc, a revision and a reload, and go with a rejection', async () => {
  const { id } = await core.propose(multiplier('drafted'));
  await show('drafted', id);
  await button('Comment on line 1').first().click();
  await page.getByLabel('Your comment on line 1').fill('Name it better.');
  await press('Escape', 'r');
  await dialog().getByRole('textbox').fill('Not needed');
  await press('Escape', 'e');
  await dialog().getByRole('textbox').fill('def drafted(n, offset=0):\n    return n + n + offset\n');
  await press('Escape');

  const next = multiplier('drafted', 3);
  await core.propose({ ...next, code: `# Triples.\n${next.code}` });
  await page.reload();
  await textOf(main()).toContain('Your unsaved edit does not fit this revision');
  await rows('Proposals').getByRole('img', { name: 'Has your draft' }).waitFor();
  await expectAccessible();
  await button('Edit my version').click();
  await textOf(dialog().getByRole('textbox')).toContain('n + n');
  await press('Escape', 'r');
  await textOf(dialog()).toContain('also gets 1 comment');
  await expectAccessible();
  await answer();
  expect((await core.proposal(id)).feedback).toMatchObject([
    { kind: 'rejected', message: 'Not needed\nimplementation.py:2: Name it better.' },
  ]);

  await press('Control+k');
  await page.keyboard.type('drafted');
  await page.getByRole('option', { name: /drafted.*Rejected/ }).click();
  await heading('drafted').waitFor();
});

test('an edit back to the live version is not saved, and says why', async () => {
  const live = multiplier('reverted');
  await core.install(live);
  const { id } = await core.propose({ ...live, code: `# Doubles.\n${live.code}` });
  await show('reverted', id);
  await press('e');
  await dialog().getByRole('textbox').fill(live.code);
  await press('Control+Enter');
  await textOf(dialog().getByRole('alert')).toMatch(/live version, so nothing was saved/);
});

test('a grant, a rollback and disabling are undone, last first', async () => {
  await core.install(multiplier('managed', 2));
  const { version } = await core.install(multiplier('managed', 3));
  await open('tool/managed/versions');
  await button('Make live').click();
  await answer();
  await open('tool/managed/permissions');
  await page.getByLabel('Kind of permission').selectOption('read');
  await page.getByLabel('Folder or file').fill('$PROJECT');
  await button('Grant').click();
  await textOf(main()).toContain('Granted here');
  await page.getByRole('switch', { name: 'Enabled' }).click();

  for (const name of ['disabling managed', 'granting read: $PROJECT for managed', 'making managed 1.0.0 live']) {
    await button(`Undo ${name}`).click();
    await answer();
  }
  await textOf(messages()).toContain(`managed is at ${version} again`);
  expect(await core.cli(['show', 'managed'])).toMatchObject({ version, enabled: true, granted: [] });
});

test('a finding of a failed proposal cannot be waived', async () => {
  const code = 'def broken(n, offset=0):\n    return eval(f"{n} * 5")\n';
  await open(`review/${(await core.propose(multiplier('broken', 2, { code }))).id}`);
  await textOf(main()).toMatch(/It failed its checks.*eval/);
  expect(await button('Waive').count()).toBe(0);
});
