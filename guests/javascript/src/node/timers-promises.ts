/** `node:timers/promises`. */

import { setImmediate as scheduleNext, setTimeout as schedule } from '../event-loop.ts';

export const setTimeout = (delay?: number, value?: unknown) =>
  new Promise((resolve) => schedule(resolve, delay, value));
export const setImmediate = (value?: unknown) => new Promise((resolve) => scheduleNext(resolve, value));
