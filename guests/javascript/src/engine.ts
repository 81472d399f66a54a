/** The parts of QuickJS that only the runner may use. */

type Tracker = (promise: object, reason: unknown, handled: number) => void;

// The build turns the engine's queueMicrotask into this. Tools get another, from `event-loop.ts`.
const runOneJob = globalThis.queueMicrotask as unknown as (tracker?: Tracker) => number;
const internals = __cqjs;

/** Runs promise jobs until there are none. */
export function runPromiseJobs(): void {
  while (runOneJob());
}

/**
 * Has `tracker` told of each promise that is rejected with no handler, and again if it gets one.
 * The engine does not keep it alive. It cannot be set before the snapshot, when the engine is not yet extended.
 */
export function trackRejections(tracker: Tracker): void {
  runOneJob(tracker);
}

export function collectGarbage(): void {
  internals.runGc();
}

/**
 * A collection touches every page of the snapshot, which would cost more than a whole short call.
 * QuickJS collects when the heap has grown by half since the last time, so this has it collect while the heap is large.
 */
export function postponeCollection(): void {
  const ballast = [new ArrayBuffer(Math.ceil(internals.getMemoryUsage().mallocSize * 0.6))];
  ballast.push(new ArrayBuffer(0));
}
