import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Cooldown, COOLDOWN_MS } from './cooldown';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Which attempts get through, each made this long after the last. */
function attempts(...pauses: number[]) {
  const cooldown = new Cooldown(() => {});
  cooldown.restart();
  return pauses.map((pause) => {
    vi.advanceTimersByTime(pause);
    return cooldown.attempt();
  });
}

test('the second half of a double click is refused, and a later click is not', () => {
  expect(attempts(400, COOLDOWN_MS)).toEqual([false, true]);
});

test('a key that is pressed again and again never gets through', () => {
  expect(attempts(...Array(20).fill(500))).not.toContain(true);
});

test('while it is stopped, no time counts', () => {
  const onchange = vi.fn();
  const cooldown = new Cooldown(onchange);
  cooldown.restart();
  cooldown.stop();
  vi.advanceTimersByTime(10 * COOLDOWN_MS);
  expect(cooldown.attempt()).toBe(false);
  expect(onchange).not.toHaveBeenCalledWith(true);
});
