import { expect, test } from 'vitest';
import { multiplier } from './rig/specs';
import {
  answer,
  core,
  decidable,
  dialog,
  expectAccessible,
  main,
  open,
  page,
  press,
  rows,
  textOf,
  title,
  useWindow,
} from './rig/window';

const ids = new Map<string, number>();

useWindow(async () => {
  for (const letter of 'abcdefghijkl') {
    ids.set(`tool_${letter}`, (await core.propose(multiplier(`tool_${letter}`))).id);
  }
});

test('a queue of twelve is cleared by keyboard alone', async () => {
  await open('review');
  const at = (letter: string) => decidable(`tool_${letter}`);
  await at('a');
  await press('j', 'j', 'k');
  await at('b');
  await press('k');
  await at('a');

  await press('a');
  await at('b');
  await press('u');
  await answer();
  for (const letter of 'abcd') {
    await at(letter);
    await press('a');
  }
  for (const [letter, key] of ['er', 'fr', 'gc', 'hc']) {
    await at(letter ?? '');
    await press(key ?? '');
    await answer('Use the calculator that we have.');
  }

  await at('i');
  await press('/');
  await page.keyboard.type('tool_l');
  await press('Enter');
  await at('l');
  await press('/', 'Escape', 'a');
  await at('k');

  await press('x', 'k', 'x', 'k', 'x', 'Shift+A');
  await textOf(dialog()).toMatch(/Approve 3 tools.*tool_i.*tool_j.*tool_k/);
  await press('Control+Enter');
  await textOf(main()).toContain('The queue is clear');

  const states = [];
  for (const id of ids.values()) states.push((await core.proposal(id)).state);
  const four = Array(4).fill('approved');
  expect(states).toEqual([...four, 'rejected', 'rejected', 'changes_requested', 'changes_requested', ...four]);
});

test('a proposal from another process appears, with a count in the title', async () => {
  await open('review');
  await core.propose(multiplier('latecomer'));
  await textOf(rows('Proposals')).toContain('latecomer');
  await expect.poll(() => page.title()).toMatch(/^\(\d+\) Toolcrib$/);
});

test('the palette finds tools and commands, and ? lists the keys', async () => {
  await core.install(multiplier('findable'));
  await open('audit');
  await press('Control+k');
  await page.keyboard.type('finda');
  await page.getByRole('option', { name: 'findable' }).waitFor();
  await expectAccessible();
  await press('Enter');
  await textOf(title()).toBe('findable');

  await press('?');
  await textOf(dialog()).toContain('Request changes');
  await press('Escape');
  await dialog().waitFor({ state: 'detached' });
  await press('g', 's');
  await textOf(title()).toBe('Settings');
});
