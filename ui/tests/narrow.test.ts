// Permissions are narrowed to methods, paths and new files, and each kind is shown for what it is.

import { afterAll, expect, test } from 'vitest';
import { resetNotes } from './rig/notes';
import { multiplier } from './rig/specs';
import { Tracker } from './rig/tracker';
import {
  button,
  core,
  decidable,
  dialog,
  expectAccessible,
  group,
  main,
  messages,
  open,
  page,
  press,
  rows,
  textOf,
  useWindow,
} from './rig/window';

const tracker = new Tracker();

useWindow(async () => {
  await tracker.start();
  resetNotes();
});

afterAll(() => tracker.close());

const permissionsOf = async (id: number) => (await core.proposal(id)).permissions;

test('one click narrows a host to the methods and paths that were used', async () => {
  const { id, observed } = await core.propose(tracker.tool('file_ticket'));
  await open(`review/${id}`);
  await textOf(group('The narrowest set')).toContain(`Send POST ${tracker.host}/tickets`);
  await expectAccessible();
  await button('Narrow to that').click();
  await textOf(messages()).toContain('Saved as revision 2. Read its evidence');
  expect(await core.proposal(id)).toMatchObject({ state: 'pending', permissions: observed.narrowest });
  await textOf(group(/new permissions/)).toContain(`Send GET ${tracker.host}/me`);
  expect(await group('The narrowest set').count()).toBe(0);
});

test('rules are written by hand, and a bad one is refused with the others kept', async () => {
  const { id } = await core.propose(tracker.tool('by_hand'));
  await open(`review/${id}`);
  await decidable('by_hand');
  await press('p');
  await button('Add a rule like this one').click();
  const rules = dialog().getByRole('textbox');
  await rules.first().fill(`GET ${tracker.host}/me`);
  await rules.last().fill(`POST ${tracker.host} /tickets`);
  await button('Save and check').click();
  await dialog().getByRole('alert').waitFor();
  await expectAccessible();
  await rules.last().fill('POST 127.0.0.1:9/tickets');
  await button('Save and check').click();
  await textOf(dialog().getByRole('alert')).toContain('does not ask for');
  await rules.last().fill(`POST ${tracker.host}/tick*`);
  await button('Save and check').click();
  await dialog().waitFor({ state: 'detached' });
  expect((await permissionsOf(id)).net).toEqual([`GET ${tracker.host}/me`, `POST ${tracker.host}/tick*`]);
});

test('writing is narrowed to creating, which is also granted and revoked on the tool’s page', async () => {
  const { id } = await core.propose({
    name: 'jot',
    description: 'Write a new note.',
    parameters: {},
    code: 'def jot():\n    with open("notes/new.txt", "w") as note:\n        return note.write("hello")\n',
    permissions: { write: ['$PROJECT/notes'] },
    examples: [{ args: {}, result: 5 }],
  });
  await open(`review/${id}`);
  await textOf(group('The narrowest set')).toContain('Only create in $PROJECT/notes');
  await decidable('jot');
  await press('p');
  await dialog().getByLabel('What it may do there').selectOption('create');
  await expectAccessible();
  await button('Save and check').click();
  await dialog().waitFor({ state: 'detached' });
  expect(await permissionsOf(id)).toMatchObject({ write: [], create: ['$PROJECT/notes'] });

  await core.cli(['approve', String(id)]);
  await open('tool/jot/permissions');
  await page.getByLabel('Kind of permission').selectOption('create');
  await page.getByLabel('Folder', { exact: true }).fill('$PROJECT/reports');
  await button('Grant').click();
  await textOf(group('It may')).toContain('Only create in $PROJECT/reports Granted here');
  await button('Revoke create: $PROJECT/notes').click();
  await textOf(group('Revoked')).toContain('Only create in $PROJECT/notes');
  await expectAccessible();
});

test('a raw connection and a revealed secret are shown, and the secret is confirmed at approval', async () => {
  const permissions = { tcp: ['db.example:5432'], reveal: ['DB_PASSWORD'] };
  const { id } = await core.propose(multiplier('querying', 2, { permissions }));
  await open(`review/${id}`);
  await textOf(group('Verdict')).toContain('Sees secrets');
  await textOf(group('2 new permissions')).toMatch(/raw TCP to db.example:5432.*value of the secret DB_PASSWORD/);
  await decidable('querying');
  await expectAccessible();
  await press('a');
  await textOf(dialog()).toContain('It gets the real value of DB_PASSWORD');
  await button('Approve', dialog()).click();
  await textOf(messages()).toContain('Approved querying');

  await open('library');
  await page.getByLabel('Permission').selectOption('reveal');
  await textOf(rows('Tools')).toMatch(/^querying.*DB_PASSWORD/);
  await expectAccessible();
  await open('tool/querying');
  await textOf(main()).toContain('Open raw TCP to db.example:5432');
});
