/** `node:fs/promises`: each function of `node:fs`, giving a promise. The work is done at once. */

import * as fs from './fs.ts';

const WRITERS = ['writeFile', 'appendFile', 'copyFile', 'rename'];

/** By path, the writes whose last attempt failed. */
export const failedWrites = new Map<string, Error>();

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
      return Promise.reject(error);
    }
  };
}

const promised = Object.entries(fs).flatMap(([synchronous, member]) => {
  if (typeof member !== 'function' || synchronous === 'existsSync') return [];
  const name = synchronous.replace(/Sync$/, '');
  return [[name, promising(name, member)] as const];
});

export const promises = { ...Object.fromEntries(promised), constants: fs.constants };
