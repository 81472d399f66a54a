/** Timers, and the loop that runs them between promise jobs. The host answers at once, so nothing else is waited for. */

import { runPromiseJobs } from './engine.ts';
import { failure } from './errors.ts';
import { ask } from './host.ts';

type Callback = (...args: unknown[]) => unknown;

const MAX_DELAY = 2 ** 31 - 1;
const engineClock = performance.now.bind(performance);

/** By due time, then by age. */
const timers: Timer[] = [];
/** Who is told of an error that no promise carries. The innermost is last. */
const supervisors: ((error: unknown) => void)[] = [];
/** What `process.nextTick` was given. */
const ticks: (() => unknown)[] = [];
let lastId = 0;
let origin: number | undefined;
let reached = 0;
/** When the last timer fired. An immediate is due then, and so comes before any timer that was set since. */
let turnBegan = 0;

/** Milliseconds since it was first asked: the engine's own origin is the moment of the snapshot. */
export function now(): number {
  origin ??= engineClock();
  return Math.max(reached, engineClock() - origin);
}

/** Stands for its number, as on the web, and has the methods of Node's. */
class Timer {
  readonly id = ++lastId;
  due = 0;
  #referenced = true;

  constructor(
    readonly fire: () => unknown,
    /** Undefined for an immediate. */
    readonly delay: number | undefined,
    readonly repeats: boolean,
  ) {}

  refresh(): this {
    clearTimer(this);
    this.due = this.delay === undefined ? turnBegan : now() + this.delay;
    timers.splice(timers.findLastIndex(({ due }) => due <= this.due) + 1, 0, this);
    return this;
  }

  ref(): this {
    this.#referenced = true;
    return this;
  }

  unref(): this {
    this.#referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.#referenced;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

function schedule(callback: Callback, delay: number | undefined, args: unknown[], repeats: boolean): Timer {
  if (typeof callback !== 'function') throw new TypeError('A timer needs a function.');
  return new Timer(() => callback(...args), delay, repeats).refresh();
}

function clamped(delay: unknown, least: number): number {
  const wanted = Number(delay);
  return wanted > least && wanted <= MAX_DELAY ? wanted : least;
}

export const setTimeout = (callback: Callback, delay?: number, ...args: unknown[]) =>
  schedule(callback, clamped(delay, 0), args, false);
export const setInterval = (callback: Callback, delay?: number, ...args: unknown[]) =>
  schedule(callback, clamped(delay, 1), args, true);
export const setImmediate = (callback: Callback, ...args: unknown[]) => schedule(callback, undefined, args, false);

export function clearTimer(timer: unknown): void {
  const id = Number(timer);
  const index = timers.findIndex((each) => each.id === id);
  if (index >= 0) timers.splice(index, 1);
}

export function queueMicrotask(callback: () => unknown): void {
  if (typeof callback !== 'function') throw new TypeError('queueMicrotask needs a function.');
  Promise.resolve()
    .then(() => callback())
    .catch(uncaught);
}

export function nextTick(callback: Callback, ...args: unknown[]): void {
  if (typeof callback !== 'function') throw new TypeError('nextTick needs a function.');
  ticks.push(() => callback(...args));
}

function runCallback(callback: () => unknown): void {
  try {
    const result = callback();
    if (result instanceof Promise) result.catch(uncaught);
  } catch (error) {
    uncaught(error);
  }
}

/** Runs the ticks and then the promise jobs, until there are none of either. */
function runJobs(): void {
  do {
    for (let tick = ticks.shift(); tick; tick = ticks.shift()) runCallback(tick);
    runPromiseJobs();
  } while (ticks.length > 0);
}

/** Fails the innermost supervised work. */
export function uncaught(error: unknown): void {
  supervisors.at(-1)?.(error);
}

/** Follows `work`, but also rejects if a callback throws meanwhile, or if nothing is left that could settle it. */
export async function supervised<T>(work: () => T | PromiseLike<T>): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  supervisors.push(reject);
  try {
    Promise.resolve(work()).then(resolve, reject);
    return await promise;
  } finally {
    supervisors.splice(supervisors.indexOf(reject), 1);
  }
}

function fire(timer: Timer): void {
  const wait = timer.due - now();
  if (wait > 0) ask('sleep', { seconds: wait / 1000 });
  reached = Math.max(reached, timer.due);
  turnBegan = now();
  if (timer.repeats) timer.refresh();
  runCallback(timer.fire);
}

/** Runs the loop until `value` settles. Timers that are due later stay unfired. */
export function settle<T>(value: T | PromiseLike<T>): T {
  let ended: { value: T } | { error: unknown } | undefined;
  const fail = (error: unknown) => void (ended ??= { error });
  supervisors.push(fail);
  Promise.resolve(value).then((value) => (ended ??= { value }), fail);
  for (runJobs(); !ended; runJobs()) {
    const timer = timers.shift();
    if (timer) fire(timer);
    else
      uncaught(
        failure(
          'EXECUTION_FAILED',
          'A promise was awaited that nothing can settle.',
          'Resolve or reject it on every path.',
        ),
      );
  }
  supervisors.length = 0;
  if ('error' in ended) throw ended.error;
  return ended.value;
}

/**
 * Runs the loop for the timers that are due within `grace` milliseconds, and says whether that was all of them.
 * An interval never ends, and an unreferenced timer has asked not to be waited for, so neither counts.
 */
export function drain(grace: number): boolean {
  const awaited = (timer: Timer) => !timer.repeats && timer.hasRef();
  if (!timers.some(awaited)) return true;
  const deadline = now() + grace;
  const errors: unknown[] = [];
  supervisors.push((error) => errors.push(error));
  while (errors.length === 0 && timers.some((timer) => awaited(timer) && timer.due <= deadline)) {
    const timer = timers.shift();
    if (timer) fire(timer);
    runJobs();
  }
  supervisors.length = 0;
  if (errors.length > 0) throw errors[0];
  return !timers.some(awaited);
}
