/** The end of a call that returned: work that the tool left behind is finished, or is reported. */

import { drain } from './event-loop.ts';
import { ask } from './host.ts';
import { failedWrites } from './node/fs-promises.ts';
import { throwUnhandled } from './rejections.ts';

/** Long enough for a debounced save. Node would wait for every timer, even a timeout that the tool forgot to clear. */
const GRACE_MS = 1000;

export function shutDown(): void {
  const drained = drain(GRACE_MS);
  throwUnhandled();
  for (const error of failedWrites.values()) ask('warn', { message: `A write failed: ${error.message}` });
  if (!drained) {
    ask('warn', { message: 'The call ended before one of its timers fired. Await it, clear it or unref it.' });
  }
}
