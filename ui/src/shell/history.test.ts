import { beforeEach, expect, test, vi } from 'vitest';
import { Failure } from '../backend/failure';
import { History } from './history.svelte';
import { prompt } from './prompt.svelte';
import { toasts } from './toasts.svelte';

vi.mock('../backend', () => ({}));

let history: History;
let undone: string[];

const action = (name: string) => ({ name, undo: async () => undone.push(name) });

beforeEach(() => {
  [history, undone, prompt.question] = [new History(), [], null];
});

test('an action is named before it is undone, and the one before it comes next', async () => {
  const [first, second] = [action('the first'), { ...action('the second'), preview: () => 'It goes.' }];
  history.record(first);
  history.record(second);
  await history.askToUndo(second);
  expect(prompt.question).toMatchObject({ title: 'Undo the second?', body: 'It goes.' });
  expect(undone).toEqual([]);
  await prompt.question?.submit('');
  await expect.poll(() => undone).toEqual(['the second']);
  expect(history.last).toBe(first);
});

test('an action that cannot be undone says so, and no earlier one is undone in its place', async () => {
  const erasure = { name: 'erasing a tool' };
  history.record(action('the first'));
  history.record(erasure);
  await history.askToUndo(erasure);
  expect(toasts.shown.at(-1)?.message).toContain('erasing a tool, which cannot be undone');
  expect([prompt.question, undone, history.last?.name]).toEqual([null, [], 'the first']);
});

test.each([
  ['UNREACHABLE', 'the second'],
  ['WRONG_STATE', 'the first'],
])('after an undo fails with %s, the last action is %s', async (code, last) => {
  const failing = { name: 'the second', undo: () => Promise.reject(new Failure(code, 'No.')) };
  history.record(action('the first'));
  history.record(failing);
  await expect(history.undo(failing)).rejects.toThrow('No.');
  expect(history.last?.name).toBe(last);
});

test('an undo waits for the one before it', async () => {
  let finish = () => {};
  const slow = { name: 'slow', undo: () => new Promise<void>((resolve) => (finish = resolve)) };
  const both = Promise.all([history.undo(slow), history.undo(action('quick'))]);
  await new Promise((resolve) => setTimeout(resolve));
  expect(undone).toEqual([]);
  finish();
  await both;
  expect(undone).toEqual(['quick']);
});
