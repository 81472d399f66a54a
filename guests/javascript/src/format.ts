/** Shows values to people, in logs and in failed assertions, with Node's own `inspect`. */

import { format as formatAsNode, inspect } from 'node-inspect-extracted';
import { headline, render } from './tracebacks.ts';

export { inspect };

/** Has `inspect` show the instances of a class as `show` does. */
export function showAs<T>(prototype: T, show: (value: T) => unknown): void {
  const value = function (this: T) {
    return show(this);
  };
  Object.defineProperty(prototype, inspect.custom, { value, writable: true, configurable: true });
}

// Node takes an error's message from its stack, which in QuickJS holds only the frames.
showAs(Error.prototype, (error) => `[${headline(error)}]`);

/** Joins `values` as `console.log` does. */
export function format(...values: unknown[]): string {
  const traced = (error: Error) => ({ [inspect.custom]: () => render(error), toString: () => render(error) });
  return formatAsNode(...values.map((value) => (value instanceof Error ? traced(value) : value)));
}
