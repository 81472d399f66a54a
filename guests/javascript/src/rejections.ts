/** The rejected promises that nothing handles. Node ends the program for one, and here it fails the call or the test. */

import { trackRejections } from './engine.ts';

const unhandled = new Map<object, unknown>();

function note(promise: object, reason: unknown, handled: number): void {
  try {
    if (handled) unhandled.delete(promise);
    else unhandled.set(promise, reason);
  } catch {
    // Memory has run out, which fails the call anyway. An error from here would crash the engine.
  }
}

export function watchRejections(): void {
  trackRejections(note);
}

/** Forgets them, and gives their reasons, oldest first. */
export function takeUnhandled(): unknown[] {
  const reasons = [...unhandled.values()];
  unhandled.clear();
  return reasons;
}

export function throwUnhandled(): void {
  for (const reason of takeUnhandled()) throw reason;
}
