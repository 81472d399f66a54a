import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { CallResult, ProposalSummary, Review } from '../src/backend/types';
import { multiplier } from './rig/specs';
import {
  answer,
  attributeOf,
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
  rows,
  tab,
  textOf,
  useWindow,
} from './rig/window';

useWindow(() => core.cli(['demo', '--keep']));

async function show(tool: string) {
  const all = await core.cli<ProposalSummary[]>(['proposals']);
  const failed = await core.cli<ProposalSummary[]>(['proposals', '--state', 'failed']);
  const id = [...all, ...failed].find((row) => row.tool === tool && row.state !== 'approved')?.id ?? 0;
  await open(`review/${id}`);
  await heading(tool).waitFor();
  return id;
}

test('changed answers and removed tests are on the smallest screen without scrolling', async () => {
  await show('parse_duration');
  await textOf(group(/answers? changed/)).toMatch(/"1\.5h".*5400.*18000/);
  await textOf(group(/tests? removed/)).toContain('test_fractions');
  const bottom = async () => {
    const box = await group(/tests? removed/).boundingBox();
    return box && box.y + box.height;
  };
  await expect.poll(bottom).toBeLessThanOrEqual(700);
  await expectAccessible();

  await tab('Checks').click();
  await textOf(group('Tests')).toContain('own code');
  expect((await page.getByRole('tabpanel').boundingBox())?.y).toBeLessThan(350);
  await expectAccessible();
});

test.each([4, 200])(
  '%i changed calls with long values leave the removed tests in view, and open whole',
  async (calls) => {
    const text = (last: string) => `\n\n${'a line\u200B\n'.repeat(300)}${last}`;
    const report = (last: string) => ({ a: text(last) + text(''), b: last, c: last, d: last, e: last });
    await page.route('**/api/review', async (route) => {
      const review: Review = await (await route.fetch()).json();
      const listed = Math.min(calls, 25);
      review.changes.behaviour_unlisted = calls - listed;
      review.changes.behaviour = Array.from({ length: listed }, () => ({
        function: 'parse_duration',
        args: { text: text('asked') },
        before: report('older'),
        after: report('newer'),
        source: 'generated',
        private: true,
      }));
      await route.fulfill({ json: review });
    });
    await show('parse_duration');
    const changed = group(`${calls} answers changed`);
    await textOf(changed).toContain('4 more places');
    const box = await group(/tests? removed/).boundingBox();
    await expectAccessible();
    expect(box && box.y + box.height).toBeLessThanOrEqual(660);

    await button(/Show the whole call/, changed)
      .first()
      .click();
    await textOf(group('Arguments')).toContain('asked');
    await textOf(group('Before')).toContain('"e": "older"');
    await textOf(group('After')).toContain('"e": "newer"');
    await expectAccessible();
  },
);

test('a failed proposal says what failed and cannot be approved', async () => {
  await show('business_days');
  await textOf(group('What failed')).toContain('2025-03-07');
  await attributeOf(tab('Returned'), 'aria-selected').toBe('true');
  expect(await page.getByRole('button', { name: 'Approve', exact: true }).count()).toBe(0);
});

test('a new host is shown, tried on fixtures, and taken away', async () => {
  await show('latest_release');
  await textOf(group('1 new permission')).toContain('gitlab.com');

  await press('t');
  await page.getByLabel('repository').fill('example/widgets');
  await button('Run on fixtures').click();
  await textOf(group('Answer')).toContain('v2.4.0');
  await expectAccessible();

  const { id } = await core.propose(
    multiplier('greedy', 2, { permissions: { net: ['a.example.com', 'b.example.com'] } }),
  );
  await open(`review/${id}`);
  await heading('greedy').waitFor();
  await press('p');
  await dialog().getByRole('checkbox').first().uncheck();
  await button('Save and check').click();
  await textOf(group('1 new permission')).toContain('b.example.com');
  expect((await core.proposal(id)).permissions.net).toEqual(['b.example.com']);
});

test('a finding is marked at its line, and waived with a reason', async () => {
  const id = await show('evaluate_formula');
  await press('f');
  await textOf(page.locator('.line.target')).toContain('eval(formula');
  await expectAccessible();

  await button('Waive', page.getByRole('tabpanel')).first().click();
  await answer('The formulas come from our own price list.');
  await textOf(page.getByRole('tabpanel')).toContain('The formulas come from our own price list.');
  expect((await core.proposal(id)).waived).toMatchObject([{ reason: 'The formulas come from our own price list.' }]);

  await press('u');
  await answer();
  await textOf(messages()).toContain('The finding stands again');
  expect((await core.proposal(id)).waived).toEqual([]);
});

test('a line comment reaches the author, and the next revision is compared with the last one seen', async () => {
  const { id } = await core.propose(multiplier('scale', 2));
  await open(`review/${id}`);
  await button('Comment on line 2').first().click();
  await page.getByLabel('Your comment on line 2').fill('Make this three.');
  await decidable('scale');
  await press('Escape', 'c');
  await answer('Wrong factor.');
  expect((await core.proposal(id)).feedback.at(-1)).toMatchObject({
    message: 'Wrong factor.',
    comments: [{ file: 'implementation.py', line: 2, text: 'Make this three.' }],
  });

  await core.propose(multiplier('scale', 3));
  await rows('Proposals').getByRole('link', { name: 'scale' }).click();
  await button('Show what changed').click();
  await textOf(page.locator('.line.removed').first()).toContain('n * 2');
  await textOf(page.locator('.line.added').first()).toContain('n * 3');
  await tab('Thread').click();
  await textOf(page.getByRole('tabpanel')).toMatch(/revision 1.*Wrong factor.*Make this three.*revision 2/);
});

test('a comment past the end of its file is refused with the reason', async () => {
  const { id } = await core.propose(multiplier('short', 2));
  const line = dialog().getByLabel('Line', { exact: true });
  await open(`review/${id}`);
  await button('Request changes').click();
  await button('Comment on a line').click();
  await line.fill('999');
  await dialog().getByLabel('Comment', { exact: true }).fill('Name the factor.');
  await press('Control+Enter');
  await textOf(dialog().getByRole('alert')).toBe('There is no line 999: the file has 2 lines.');
  expect(await button('Send to the author').isDisabled()).toBe(true);
  await expectAccessible();

  await line.fill('2');
  await answer();
  expect((await core.proposal(id)).feedback).toMatchObject([{ comments: [{ line: 2 }] }]);
});

test('an edit is checked, approved and then runs', async () => {
  const { id } = await core.propose(multiplier('edited', 2));
  await open(`review/${id}`);
  await heading('edited').waitFor();
  await press('e');
  await dialog().getByRole('textbox').fill('def edited(n, offset=0):\n    return min(n * 2, 10) + offset\n');
  await press('Control+Enter');
  await textOf(main()).toContain('Revision 2');
  await tab('Thread').click();
  await textOf(page.getByRole('tabpanel')).toContain('edited it into revision 2');
  await button('Approve').click();
  await textOf(messages()).toContain('Approved edited');
  expect((await core.cli<CallResult>(['call', 'edited', '--args', '{"n": 50}'])).result).toBe(10);
});

test('a cancelled edit is marked until it is discarded', async () => {
  const { id } = await core.propose(multiplier('dithered', 2));
  const mark = page.getByRole('status').filter({ hasText: 'Unsaved edit' });
  const editor = dialog().getByRole('textbox');
  await open(`review/${id}`);
  await heading('dithered').waitFor();
  await press('e');
  await editor.fill('# A first thought.');
  await button('Cancel').click();
  await textOf(mark).toContain('implementation.py. Approve leaves it out.');
  await expectAccessible();

  await button(/Go on editing/).click();
  await textOf(editor).toContain('A first thought');
  await expectAccessible();
  await button('Discard the edit', dialog()).click();
  await mark.waitFor({ state: 'detached' });

  await press('e');
  await textOf(editor).toContain('n * 2');
  await editor.fill('# A second thought.');
  await button('Cancel').click();
  await button('Discard the edit', mark).click();
  await mark.waitFor({ state: 'detached' });
  await press('e');
  await textOf(editor).toContain('n * 2');
});

test('a revision that arrives is not approved unread', async () => {
  const { id } = await core.propose(multiplier('swapped', 2));
  await open(`review/${id}`);
  await textOf(main()).toContain('n * 2');
  const { digest } = await core.propose(multiplier('swapped', 9));
  await textOf(page.getByRole('alert')).toContain('Revision 2 has arrived');
  await textOf(main()).toContain('n * 2');
  expect(await button('Approve').isDisabled()).toBe(true);

  await press('a', 'n');
  await textOf(main()).toContain('n * 9');
  expect((await core.proposal(id)).state).toBe('pending');
  await button('Approve').click();
  await textOf(messages()).toContain('Approved swapped');
  expect(await core.proposal(id)).toMatchObject({ state: 'approved', digest });
});

test('the core refuses the digest on the screen when the window has not heard of a newer one', async () => {
  const { id } = await core.propose(multiplier('unheard', 2));
  await page.route('**/api/events', (route) => route.abort());
  await open(`review/${id}`);
  await decidable('unheard');
  await core.propose(multiplier('unheard', 9));
  await press('a');
  await messages().getByRole('alert').waitFor();
  expect((await core.proposal(id)).state).toBe('pending');
});

test('an idea with no code is accepted, and leaves the queue', async () => {
  const { id } = await core.propose({
    name: 'wished',
    description: 'Count the syllables in a line of verse.',
    parameters: {},
  });
  await open(`review/${id}`);
  await button('Accept idea').click();
  await answer('English only.');
  await tab('Returned').click();
  await textOf(rows('Proposals').filter({ hasText: 'wished' })).toContain('Idea accepted');
  expect((await core.proposal(id)).feedback.at(-1)).toMatchObject({ kind: 'idea_accepted', message: 'English only.' });

  await press('u');
  await textOf(dialog()).toContain('Undo accepting the idea of wished?');
  await answer();
  await button('Accept idea').waitFor();
});

test('a trial reaches a real folder only when it is ticked, and only once', async () => {
  const path = join(core.project, 'note.txt');
  writeFileSync(path, 'from the real disk');
  const { id } = await core.propose({
    name: 'read_note',
    description: 'Read the text of a note in the project.',
    parameters: { path: { type: 'string', required: true, description: 'The note.' } },
    permissions: { read: [core.project] },
    code: 'def read_note(path):\n    with open(path) as note:\n        return note.read()\n',
    examples: [{ args: { path }, files: { [path]: 'from a fixture' }, result: 'from a fixture' }],
    request_args: { path },
  });
  await open(`review/${id}`);
  await tab('Try it').click();
  await page.getByRole('checkbox', { name: 'Read from' }).check();
  await button('Run once for real').click();
  await textOf(group('Result')).toContain('from the real disk');
  await button('Run on fixtures').click();
  await textOf(group('Result')).toContain('from a fixture');
});

test('an error that stands is confirmed before approval, and a rejection can be reopened', async () => {
  const code = 'def risky(n, offset=0):\n    return eval(f"{n} * 2") + offset\n';
  const { id } = await core.propose(multiplier('risky', 2, { code }));
  await open(`review/${id}`);
  await button('Approve').click();
  await textOf(dialog()).toContain('implementation.py:2');
  await button('Cancel').click();
  await button('Reject').click();
  await answer('No eval.');

  await tab('Decided').click();
  await heading('risky').waitFor();
  await button('Reopen').click();
  await button('Approve').waitFor();
  expect((await core.proposal(id)).state).toBe('pending');
});

test('after a rollback, a proposal comes back merged with the live version', async () => {
  const first = multiplier('moving');
  const noted = { ...first, files: { 'notes.txt': 'A note.\n' } };
  await core.install(first);
  await core.install(noted);
  const { id } = await core.propose({ ...noted, code: `# Doubles.\n${first.code}` });
  await open(`review/${id}`);
  await heading('moving').waitFor();
  await core.cli(['rollback', 'moving', '1.0.0']);
  await button('Show it').click();
  await tab('Thread').click();
  await textOf(page.getByRole('tabpanel')).toContain('merged it with the live version');
  expect(await core.proposal(id)).toMatchObject({ stale: false, base_version: '1.0.0' });
});

test('an approved proposal says when its version is no longer live', async () => {
  const notice = page.getByRole('status').filter({ hasText: 'no longer live' });
  const first = await core.install(multiplier('passing', 2));
  await open(`review/${first.id}`);
  await textOf(main()).toContain('Approved as 1.0.0');
  const second = await core.install(multiplier('passing', 3));
  await textOf(notice).toContain(`1.0.0 is no longer live. Calls go to ${second.version}.`);
  await expectAccessible();

  await core.cli(['rollback', 'passing', '1.0.0']);
  await notice.waitFor({ state: 'detached' });
  await open(`review/${second.id}`);
  await textOf(notice).toContain(`${second.version} is no longer live. Calls go to 1.0.0.`);
  await core.cli(['disable', 'passing']);
  await textOf(notice).toContain('The tool is disabled, and at version 1.0.0.');
  await open(`review/${first.id}`);
  await textOf(notice).toContain('1.0.0 is no longer live. The tool is disabled.');
});

test('what was written and not sent outlives a new revision', async () => {
  const files = { 'notes.txt': 'A note.\n' };
  const { id } = await core.propose(multiplier('drafted', 2, { files }));
  await open(`review/${id}`);
  await button('Comment on line 2').first().click();
  await page.getByLabel('Your comment on line 2').fill('Name the factor.');
  await decidable('drafted');
  await press('Escape', 'c');
  await page.getByLabel('What should change').fill('Explain it.');
  await button('Comment on a line').click();
  await dialog().getByLabel('File').last().selectOption('notes.txt');
  await dialog().getByLabel('Comment', { exact: true }).last().fill('Say more.');
  await button('Cancel').click();

  await core.propose(multiplier('drafted', 3, { files }));
  await button('Show it').click();
  await textOf(main()).toContain('n * 3');
  await decidable('drafted');
  await press('c');
  await answer();
  expect((await core.proposal(id)).feedback.at(-1)).toMatchObject({
    message: 'Explain it.\nimplementation.py:2 in revision 1: Name the factor.',
    comments: [{ file: 'notes.txt', line: 1, text: 'Say more.' }],
  });
});

test('a slow undo shows progress, and does not take the reviewer from what they went on to', async () => {
  const { id } = await core.propose(multiplier('regretted'));
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/api/undo', (route) => released.then(() => route.continue()));
  await open(`review/${id}`);
  await button('Approve').click();
  await button('Undo', messages()).click();
  await page.getByText('Undoing the approval of regretted').waitFor();

  await open('audit');
  release();
  await textOf(messages()).toContain('Undid the approval of regretted');
  expect(page.url()).toContain('#/audit');
  await button('Show it', messages()).click();
  await heading('regretted').waitFor();
});

test('a call keeps its arguments across tabs, and shows no answer to earlier ones', async () => {
  const { id } = await core.propose(multiplier('tried', 2, { request_args: { n: 1 } }));
  const n = page.getByLabel('n', { exact: true });
  const json = page.getByLabel('Arguments', { exact: true });
  await open(`review/${id}`);
  await tab('Try it').click();
  await n.fill('21');
  await tab('Code').click();
  await tab('Try it').click();
  await button('Run').click();
  await textOf(group('Result')).toBe('42');

  await n.fill('2x');
  await tab('JSON').click();
  await attributeOf(n, 'aria-invalid').toBe('true');
  await n.fill('2');
  await tab('JSON').click();
  await json.fill('{"n": 5,}');
  await tab('Form').click();
  await textOf(main()).toContain('The arguments are not JSON.');
  expect(await json.inputValue()).toBe('{"n": 5,}');
  await button('Run').click();
  await group('Result').waitFor({ state: 'detached' });
});
