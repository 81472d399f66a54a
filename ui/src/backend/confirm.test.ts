import { expect, test, vi } from 'vitest';
import { sendWithConfirmation } from './confirm';
import { Cancelled, Failure } from './failure';

const destructive = () =>
  vi.fn(async (confirmed: boolean) => {
    if (!confirmed) throw new Failure('NEEDS_CONFIRMATION', 'This deletes 3 calls.');
    return 'done';
  });

test('a yes to the core’s own words sends the request again, confirmed', async () => {
  const send = destructive();
  const agree = vi.fn(async () => true);
  expect(await sendWithConfirmation(send, agree)).toBe('done');
  expect(agree.mock.calls).toEqual([['This deletes 3 calls.']]);
  expect(send.mock.calls).toEqual([[false], [true]]);
});

test('a no sends nothing more', async () => {
  const send = destructive();
  await expect(sendWithConfirmation(send, async () => false)).rejects.toBeInstanceOf(Cancelled);
  expect(send.mock.calls).toEqual([[false]]);
});

test('a harmless request and another failure ask nothing', async () => {
  const agree = vi.fn(async () => true);
  const refusal = new Failure('REFUSED', 'No.');
  expect(await sendWithConfirmation(async () => 'done', agree)).toBe('done');
  await expect(sendWithConfirmation(() => Promise.reject(refusal), agree)).rejects.toBe(refusal);
  expect(agree).not.toHaveBeenCalled();
});
