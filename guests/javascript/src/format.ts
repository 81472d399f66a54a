/** Shows values to people, in logs and in failed assertions, with Node's own `inspect`. */

import { format as formatAsNode, inspect } from 'node-inspect-extracted';
import { unsupported } from './errors.ts';
import { headline, render } from './tracebacks.ts';

export { inspect };

export interface ShowOptions {
  /** How many more levels are shown. */
  depth: number;
  breakLength: number;
}

/** True while the text is a tool's to use, and not only for a person to read. */
let mustBeExact = false;

/** Has `inspect` show the instances of a class as `show` does. */
export function showAs<T>(prototype: T, show: (value: T, options: ShowOptions) => unknown): void {
  const value = function (this: T, depth: number | null, options: ShowOptions) {
    return show(this, { ...options, depth: depth ?? Infinity });
  };
  Object.defineProperty(prototype, inspect.custom, { value, writable: true, configurable: true });
}

/** Only the engine can see into these, and it does not tell. */
function showAsOpaque(prototype: unknown, name: string, suggestion: string): void {
  showAs(prototype, () => {
    if (mustBeExact) throw unsupported(`inspecting a ${name}`, suggestion);
    return `${name} { <unknown> }`;
  });
}

// In a log, a whole stack for each error inside a value would bury the rest.
showAs(Error.prototype, (error) => (mustBeExact ? error : `[${headline(error)}]`));
showAsOpaque(Promise.prototype, 'Promise', 'Await it first.');
showAsOpaque(Object.getPrototypeOf(new Map().keys()), 'Map Iterator', 'Spread it into an array first.');
showAsOpaque(Object.getPrototypeOf(new Set().keys()), 'Set Iterator', 'Spread it into an array first.');

/** Makes a version of `show` that refuses a value which it cannot see into. */
export function exactly<Args extends unknown[]>(show: (...args: Args) => string): (...args: Args) => string {
  return (...args) => {
    const before = mustBeExact;
    mustBeExact = true;
    try {
      return show(...args);
    } finally {
      mustBeExact = before;
    }
  };
}

/** Joins `values` as `console.log` does. */
export function format(...values: unknown[]): string {
  const traced = (error: Error) => ({ [inspect.custom]: () => render(error), toString: () => render(error) });
  return formatAsNode(...values.map((value) => (value instanceof Error && !mustBeExact ? traced(value) : value)));
}
