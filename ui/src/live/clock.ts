import { createSubscriber } from 'svelte/reactivity';

function clock(everyMs: number): () => number {
  const subscribe = createSubscriber((update) => {
    const timer = setInterval(update, everyMs);
    return () => clearInterval(timer);
  });
  return () => {
    subscribe();
    return Date.now();
  };
}

/** The time, for ages such as "5m". */
export const roughNow = clock(20_000);
/** The time, for a countdown. */
export const secondsNow = clock(1000);
/** The time, for a stopwatch. */
export const preciseNow = clock(100);
