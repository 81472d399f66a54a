// Search, gaps and knowledge, with no search model.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Gap } from '../src/backend/types';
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
  messages,
  open,
  page,
  press,
  rows,
  tab,
  textOf,
  useWindow,
} from './rig/window';

useWindow(() => core.install(multiplier('double')));

test('a search that finds nothing leads to a gap, a proposal and the creation log', async () => {
  await open('library');
  await page.getByRole('searchbox').fill('multiplying my numbers please');
  await textOf(rows('Tools')).toContain('double');
  await textOf(main()).toContain('keyword');
  await expectAccessible();
  await page.getByRole('searchbox').fill('translate poetry into Welsh');
  await link('Is it missing?').click();
  await button('Is a tool missing?').click();
  await page.getByRole('heading', { name: /^A tool is (probably )?missing$/ }).waitFor();
  await textOf(rows('Gaps')).toContain('translate poetry into Welsh');
  await expectAccessible();

  await core.propose({ ...multiplier('to_dutch'), code: undefined });
  await press('c');
  await dialog().getByLabel('Name').fill('to-dutch');
  await link('Open it', dialog()).waitFor();
  expect(await button('Create', dialog()).isDisabled()).toBe(true);
  await dialog().getByLabel('Name').fill('to_welsh');
  await answer();
  await heading('to_welsh').waitFor();
  await expectAccessible();
  await open('gaps');
  await textOf(group('About the gap')).toContain('A tool is proposed for this');
  await heading('Asked for once').waitFor();
  await tab('Creation log').click();
  await textOf(rows('Creations')).toMatch(/to_welsh.*Idea/);
  await expectAccessible();
});

test('a call of an unknown tool is listed as it happens, dismissed and brought back', async () => {
  await open('gaps');
  await core.cli(['call', 'launch_rocket']);
  await link('launch_rocket').click();
  await textOf(group('About the gap')).toContain('There is no tool named launch_rocket');
  await expectAccessible();
  await button('Dismiss').click();
  await textOf(rows('Gaps')).not.toContain('launch_rocket');
  await button('Undo', messages()).click();
  await textOf(rows('Gaps')).toContain('launch_rocket');

  const gaps = await core.cli<Gap[]>(['gaps']);
  await core.cli(['gaps', '--dismiss', String(gaps.find(({ unknown_tool }) => unknown_tool)?.id)]);
  await button('1 dismissed').click();
  await button('Restore', dialog()).click();
  await textOf(group('About the gap')).toContain('launch_rocket');
});

test('a collection is made of a file and a text, searched, and deleted', async () => {
  const file = join(core.project, 'kettle.md');
  writeFileSync(file, '\uFEFF# The kettle\r\n\r\nDescale it with vinegar each month.\r\n');
  await open('knowledge');
  await button('New collection').click();
  await dialog().getByLabel('Name').fill('kitchen_notes');
  await dialog().getByLabel('Paths').fill(`${file}\n${file}.missing`);
  await expectAccessible();
  await answer();
  await textOf(messages()).toContain('1 added');
  await textOf(group('1 file left out')).toContain('kettle.md.missing');
  await button('Add text').click();
  await dialog().getByLabel('Tags').fill('bread, oven');
  await dialog()
    .getByRole('textbox', { name: 'Text' })
    .fill(`${'Bake the loaf for forty minutes. '.repeat(40)}Let it cool.`);
  await answer();
  await expect.poll(() => rows('Entries').count()).toBe(2);
  await expectAccessible();

  await button('Show all').click();
  await textOf(group('Its text')).toContain('Let it cool.');
  await button('Close', dialog()).click();
  await page.getByRole('searchbox').fill('vinegar');
  await textOf(rows('Found').first()).toContain('Descale it');
  await expectAccessible();
  await button('More actions').click();
  await page.getByRole('menuitem', { name: /Delete/ }).click();
  await answer();
  await heading('No collection yet').waitFor();
});
