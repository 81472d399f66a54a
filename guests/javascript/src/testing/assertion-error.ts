/** What a failed assertion throws. */

import { inspect } from '../format.ts';
import { rawStack, replaceStack } from '../tracebacks.ts';

const MAX_SHOWN = 1000;

export class AssertionError extends Error {
  override name = 'AssertionError';
  readonly code = 'ERR_ASSERTION';

  constructor({ message, ...compared }: { message?: string; actual?: unknown; expected?: unknown } = {}) {
    super(message);
    Object.assign(this, compared);
  }
}

export function shown(value: unknown): string {
  const text = inspect(value, { depth: 6, breakLength: Infinity, compact: 6 });
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

/** Runs `work` now, and gives what it threw. */
export function thrownBy(work: unknown): { error: unknown } | undefined {
  if (typeof work !== 'function') throw new TypeError(`Expected a function, not ${shown(work)}.`);
  try {
    (work as () => unknown)();
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** Runs `check` later, and has its failure point at the line that asks now: a trace does not survive an await. */
export async function blamingCaller(check: () => Promise<void>): Promise<void> {
  const stack = rawStack(new Error());
  try {
    await check();
  } catch (error) {
    if (error instanceof AssertionError) replaceStack(error, stack);
    throw error;
  }
}
