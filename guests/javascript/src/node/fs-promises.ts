/**
 * `node:fs/promises`: each function of `node:fs`, giving a promise.
 *
 * The work is done at once, so a missing `await` loses nothing but the news of a failure.
 * The engine does not report unhandled rejections, so that news is kept here.
 */

import * as fs from './fs.ts';

const WRITERS = ['writeFile', 'appendFile', 'copyFile', 'rename'];

/** Those that nothing has been chained to. */
const unhandled = new Map<Promise<unknown>, { error?: unknown }>();

/** By path, the writes whose last attempt failed. An async function that nobody awaits hides one from `unhandled`. */
export const failedWrites = new Map<string, Error>();

/** The promise of a failed operation, and each that is chained to it. `await` calls `then` on a subclass. */
class Watched<T> extends Promise<T> {
  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    unhandled.delete(this);
    return watch(super.then(fulfilled, rejected));
  }
}

function watch<T>(promise: Promise<T>): Promise<T> {
  const ending: { error?: unknown } = {};
  unhandled.set(promise, ending);
  void Promise.prototype.then.call(promise, undefined, (error: unknown) => void (ending.error = error));
  return promise;
}

/** The first failure that the tool neither awaited nor caught. */
export function unhandledFailure(): { error?: unknown } | undefined {
  if (unhandled.size === 0) return undefined;
  return [...unhandled.values()].find((ending) => 'error' in ending);
}

function promising(name: string, work: (...args: never[]) => unknown): (...args: unknown[]) => Promise<unknown> {
  const writes = WRITERS.includes(name);
  return (...args) => {
    try {
      const value: unknown = Reflect.apply(work, undefined, args);
      if (writes) failedWrites.delete(String(args[0]));
      return Promise.resolve(value);
    } catch (thrown) {
      const error = thrown as Error & { code?: string };
      // The tool asked for that refusal, with the flag `x`.
      if (writes && error.code !== 'EEXIST') failedWrites.set(String(args[0]), error);
      return watch(Watched.reject(error));
    }
  };
}

const promised = Object.entries(fs).flatMap(([synchronous, member]) => {
  if (typeof member !== 'function' || synchronous === 'existsSync') return [];
  const name = synchronous.replace(/Sync$/, '');
  return [[name, promising(name, member)] as const];
});

export const promises = { ...Object.fromEntries(promised), constants: fs.constants };
