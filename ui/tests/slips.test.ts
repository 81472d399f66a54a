// No slip of the hand decides a proposal.

import { expect, test } from 'vitest';
import type { ProposalSummary } from '../src/backend/types';
import { multiplier } from './rig/specs';
import {
  answer,
  button,
  core,
  decidable,
  dialog,
  expectAccessible,
  group,
  heading,
  main,
  messages,
  open,
  page,
  press,
  requestsFor,
  rows,
  section,
  textOf,
  useWindow,
} from './rig/window';

useWindow();

/** The pace of a slow double click, and of a key that is pressed again and again. */
const REPEAT_MS = 400;

const decisions = () => requestsFor('approve', 'approve_many', 'reject', 'request_changes', 'accept_idea', 'undo');
const stateOf = async (id: number) => (await core.proposal(id)).state;

/** Makes these the whole queue, and opens the first. Answers with its id. */
async function queueOf(first: { name: string }, ...others: object[]) {
  for (const { id, state } of await core.cli<ProposalSummary[]>(['proposals'])) {
    if (state === 'pending') await core.cli(['reject', String(id), '--message', 'Left from another test.']);
  }
  // The new ones would be flagged as duplicates of these.
  for (const { tool } of await core.cli<ProposalSummary[]>(['proposals', '--state', 'approved'])) {
    await core.cli(['erase', tool]);
  }
  const { id } = await core.propose(first);
  for (const spec of others) await core.propose(spec);
  await open(`review/${id}`);
  await decidable(first.name);
  return id;
}

async function centreOf(name: string) {
  const box = await button(name).boundingBox();
  if (!box) throw new Error(`${name} is not on the screen.`);
  return [box.x + box.width / 2, box.y + box.height / 2] as const;
}

function long(name: string) {
  const spec = multiplier(name);
  return { ...spec, code: spec.code + '# A remark.\n'.repeat(300) };
}

test('a line comment keeps its focus and its text while it is scrolled out of view', async () => {
  await queueOf(long('scrolled'));
  const made = decisions();
  const field = page.getByLabel('Your comment on line 2');
  const scroller = section('Proposal').locator('.scroller');
  await button('Comment on line 2').first().click();
  await field.and(page.locator(':focus')).waitFor();
  await page.keyboard.type('This ');

  await scroller.evaluate((element) => element.scrollTo(0, 3000));
  await button('Comment on line 140').waitFor();
  expect(await field.evaluate((element) => element === document.activeElement)).toBe(true);
  await scroller.evaluate((element) => element.scrollTo(0, 0));
  await page.keyboard.type('and that');
  expect(await field.inputValue()).toBe('This and that');
  expect(made).toEqual([]);
});

test('what is typed goes into an open comment that has lost the focus, and decides nothing', async () => {
  await queueOf(multiplier('earlier'), multiplier('commented'));
  await press('a');
  await decidable('commented');
  const made = decisions();
  const field = page.getByLabel('Your comment on line 2');
  await button('Comment on line 2').first().click();
  await field.and(page.locator(':focus')).waitFor();
  for (const key of 'arcuxXAj') {
    await heading('commented').click();
    await press(key);
  }
  expect(await field.inputValue()).toBe('arcuxXAj');
  expect(made).toEqual([]);
  await expectAccessible();

  await press('Escape');
  await textOf(group('Unsent comment on line 2')).toContain('arcuxXAj');
  await expectAccessible();
  await press('a');
  await textOf(dialog()).toContain('Approving leaves out 1 comment that you have not sent.');
  await press('Enter');
  await dialog().waitFor({ state: 'detached' });
  expect(made).toEqual([]);

  await press('x', 'Shift+A');
  await textOf(dialog()).toContain('Leaves out your unsent comments');
  await button('Cancel').click();

  await button('Edit', group('Unsent comment on line 2')).click();
  await field.fill('');
  await press('Escape', 'a');
  await textOf(messages()).toContain('Approved commented');
});

test('keys in the editor decide nothing, and one that follows Esc asks first', async () => {
  await queueOf(multiplier('reworded'));
  const made = decisions();
  await press('e');
  await dialog().getByRole('textbox').click();
  await page.keyboard.type('# arc');
  await dialog().getByRole('heading').click();
  await press('a', 'Escape');
  await dialog().waitFor({ state: 'detached' });
  await press('a');
  await textOf(dialog()).toContain('Approving leaves out your unsaved edit.');
  expect(made).toEqual([]);
});

test('the editor of a failed proposal stays open when a revision arrives', async () => {
  const { id } = await core.propose(multiplier('mended', 2, { examples: [{ args: { n: 1 }, result: 5 }] }));
  await open(`review/${id}`);
  await heading('mended').waitFor();
  await press('e');
  await dialog().getByRole('textbox').fill('# Half a thought');
  await core.propose(multiplier('mended', 2));
  await page.getByText('Revision 2 has arrived').waitFor();
  await textOf(dialog().getByRole('textbox')).toContain('Half a thought');
});

test('a word that is typed into no field decides nothing', async () => {
  await queueOf(multiplier('typed_at'));
  const made = decisions();
  await page.keyboard.type('bazaar');
  await textOf(messages()).toContain('That looked like typing');
  expect(await dialog().count()).toBe(0);
  expect(made).toEqual([]);
});

test('clicking Approve again and again approves one proposal', async () => {
  const id = await queueOf(multiplier('clicked'), multiplier('after_clicked'));
  const made = decisions();
  const [x, y] = await centreOf('Approve');
  for (let clicks = 0; clicks < 6; clicks++) {
    await page.mouse.click(x, y);
    await page.waitForTimeout(REPEAT_MS);
  }
  await decidable('after_clicked');
  expect(made).toEqual(['approve']);
  expect(await stateOf(id)).toBe('approved');
});

test('pressing a or r again and again decides one proposal, and says why', async () => {
  await queueOf(multiplier('pressed'), multiplier('after_pressed'));
  const made = decisions();
  await press('a');
  await heading('after_pressed').waitFor();
  for (const key of 'aaraca') await page.keyboard.press(key, { delay: REPEAT_MS });
  await textOf(messages()).toMatch(/Approved pressed.*only just appeared/);
  await decidable('after_pressed');
  expect(await dialog().count()).toBe(0);
  expect(made).toEqual(['approve']);
});

test('a held key approves one proposal', async () => {
  await queueOf(multiplier('held'), multiplier('after_held'));
  const made = decisions();
  await page.keyboard.down('a');
  await decidable('after_held');
  await page.keyboard.down('a');
  await page.keyboard.up('a');
  await press('r');
  await dialog().waitFor();
  expect(made).toEqual(['approve']);
});

test('a revision that has only just been shown is neither approved nor ticked unread', async () => {
  await queueOf(multiplier('replaced', 2));
  const made = decisions();
  await core.propose(multiplier('replaced', 9));
  await button('Show it').waitFor();
  await expect.poll(() => rows('Proposals').getByRole('checkbox').count()).toBe(0);
  await textOf(rows('Proposals')).toContain('Nothing to flag');
  await press('x');
  await textOf(messages()).toContain('Read it before you tick it');

  await press('n', 'a');
  await textOf(messages()).toContain('only just appeared');
  await textOf(main()).toContain('n * 9');
  expect(made).toEqual([]);
});

test('the next proposal is laid out ahead and kept current, and is neither seen nor decidable until it is shown', async () => {
  const seen: number[] = [];
  page.on('request', (request) => request.url().endsWith('/mark_seen') && seen.push(request.postDataJSON().id));
  await queueOf(multiplier('being_read'), multiplier('prepared', 2));
  const made = decisions();
  const unseen = () => page.locator('.unseen').textContent();
  await expect.poll(unseen).toContain('n * 2');
  const { id } = await core.propose(multiplier('prepared', 9));
  await expect.poll(unseen).toMatch(/Approve.*n \* 9/s);
  expect(seen).not.toContain(id);

  await page.route('**/api/review', (route) => route.abort());
  await press('j', 'a');
  await textOf(messages()).toContain('only just appeared');
  await textOf(section('Proposal')).toMatch(/^prepared.*n \* 9/);
  expect(made).toEqual([]);
});

test('a second click on Reopen does not reach the Approve that takes its place', async () => {
  const id = await queueOf(multiplier('reopened'));
  await press('r');
  await answer('Not now.');
  await open(`review/${id}`);
  await decidable('reopened');
  const made = decisions();
  const [x, y] = await centreOf('Reopen');
  await page.mouse.click(x, y);
  await button('Approve').waitFor();
  await page.mouse.click(x, y);
  await textOf(messages()).toContain('only just appeared');
  expect(made).toEqual([]);
});

test('Enter, held or pressed twice, does not answer the question that it opened', async () => {
  const code = 'def grave(n, offset=0):\n    return eval(f"{n} * 2") + offset\n';
  await queueOf(multiplier('grave', 2, { code }), multiplier('batched'));
  const made = decisions();
  await button('Approve').focus();
  await page.keyboard.down('Enter');
  await textOf(dialog()).toContain('all the same');
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  expect(await dialog().count()).toBe(1);
  await press('Escape', 'Shift+X');

  await button('Approve them').focus();
  await press('Enter');
  await textOf(dialog()).toContain('Approve 1 tool?');
  await press('Enter');
  await dialog().waitFor({ state: 'detached' });
  expect(made).toEqual([]);
});
