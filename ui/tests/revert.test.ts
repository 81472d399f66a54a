// A dry run shows what a call would change, and a revert puts back what it did change.

import { writeFileSync } from 'node:fs';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { notePath, OLD_NOTES, readNotes, resetNotes, tidier } from './rig/notes';
import { multiplier } from './rig/specs';
import { Tracker } from './rig/tracker';
import {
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
  rows,
  textOf,
  useWindow,
} from './rig/window';

const tracker = new Tracker();

useWindow(async () => {
  await tracker.start();
  resetNotes();
  await core.install(tracker.tool('file_ticket'));
  await core.install(tidier('tidy'));
  await core.install(multiplier('double'));
  await core.install({
    name: 'report',
    description: 'Report a fault, and keep a copy of the report.',
    parameters: {},
    code: `import toolcrib

def report():
    with open("notes/report.txt", "w") as copy:
        copy.write("Leak")
    return toolcrib.call("file_ticket", {"title": "Leak"})
`,
    permissions: { write: ['$PROJECT/notes'], tools: ['file_ticket'] },
  });
});

beforeEach(() => {
  resetNotes();
  tracker.titles = [];
});

afterAll(() => tracker.close());

async function callAndOpenItsRun(name: string, args: object) {
  await core.cli(['call', name, '--args', JSON.stringify(args)]);
  await open(`runs?tool=${name}`);
  await heading(`Call of ${name}`).waitFor();
}

test('a dry run lists the changes to files, and neither it nor a benchmark makes them', async () => {
  await open('tool/double/functions');
  await button('Call').waitFor();
  expect(await button('Dry run').count()).toBe(0);

  await open('tool/tidy/functions');
  await page.getByLabel('item', { exact: true }).fill('buy milk');
  await button('Dry run').click();
  await textOf(group('Answer')).toContain('The dry run returned');
  await textOf(group('What would happen')).toMatch(/Changes notes\/todo.txt.*-buy milk/);
  await textOf(group('What would happen')).toContain('Deletes notes/draft.txt');
  expect(await button('Keep as an example').count()).toBe(0);
  await expectAccessible();
  await button('Benchmark 50 dry runs').click();
  await textOf(main()).toContain('Benchmark of 50 dry runs');
  expect(readNotes()).toEqual(OLD_NOTES);

  await link('Open the run').click();
  await heading('Dry run of tidy').waitFor();
  await textOf(group('What would happen')).toContain('Deletes notes/draft.txt');
  expect(await button('Revert').count()).toBe(0);
  await button('Run again').click();
  await expect.poll(() => rows('Runs').filter({ hasText: 'Dry run' }).count()).toBeGreaterThan(1);
  await textOf(main()).toContain('The dry run returned');
  expect(readNotes()).toEqual(OLD_NOTES);
});

test('a dry run says before which request it stopped', async () => {
  await open('tool/file_ticket/functions');
  await page.getByLabel('title', { exact: true }).fill('Leak');
  await button('Dry run').click();
  await textOf(group('Answer')).toMatch(/The dry run stopped early.*GET.*status 200.*It stopped before this/);
  await textOf(group('It stopped before this')).toMatch(/POST.*\/tickets.*not sent.*"title": "Leak"/);
  await button(/^Benchmark/).click();
  await textOf(main()).toMatch(/Each run stopped before POST/);
  await heading('Functions').scrollIntoViewIfNeeded();
  await expectAccessible();
  await link('Open the run').click();
  await heading('Dry run of file_ticket').waitFor();
  await textOf(group('It stopped before this')).toContain('/tickets');
  await expectAccessible();
  expect(tracker.titles).toEqual([]);
});

test('a call is reverted from its run, after a preview', async () => {
  await callAndOpenItsRun('tidy', { item: 'buy milk' });
  await button('Revert').click();
  await textOf(group('Files')).toMatch(/done.txt.*draft.txt.*todo.txt/);
  await expectAccessible();
  expect(readNotes()).not.toEqual(OLD_NOTES);
  await button('Revert', dialog()).click();
  await textOf(main()).toContain('Reverted.');
  expect(readNotes()).toEqual(OLD_NOTES);
  expect(await button('Revert').count()).toBe(0);
  await expectAccessible();
});

test('a file that changes while the preview is open is named, and nothing is put back', async () => {
  await callAndOpenItsRun('tidy', { item: 'buy milk' });
  await button('Revert').click();
  await group('Files').waitFor();
  writeFileSync(notePath('todo.txt'), 'water the plants\n');
  const before = readNotes();
  await button('Revert', dialog()).click();
  await textOf(group('Files')).toContain('notes/todo.txt Changed since');
  expect(await button('Revert', dialog()).isDisabled()).toBe(true);
  await expectAccessible();
  expect(readNotes()).toEqual(before);
});

test('the preview names the request that cannot be taken back', async () => {
  await callAndOpenItsRun('report', {});
  await button('Revert').click();
  await textOf(group('What cannot be taken back')).toMatch(/POST.*\/tickets/);
  await expectAccessible();
});

test('a call that was not recorded says that it cannot be reverted', async () => {
  await core.install(tidier('unrecorded'));
  await open('tool/unrecorded/permissions');
  await page.getByRole('switch', { name: 'Record its arguments' }).click();
  await page.getByRole('switch', { name: 'Record its arguments', checked: false }).waitFor();
  await callAndOpenItsRun('unrecorded', { item: 'buy milk' });
  await textOf(main()).toContain('It cannot be reverted');
  expect(await button('Revert').count()).toBe(0);
});
