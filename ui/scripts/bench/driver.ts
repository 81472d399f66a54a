// What the benchmark needs of a page, whichever engine shows it.

export const SIZE = { width: 1600, height: 1000 };
export const PROPOSAL = '[aria-label=Proposal]';
export const VERDICT = `${PROPOSAL} [aria-label=Verdict]`;

/** tsx wraps each named function in this call, also those that are sent to the page. */
export const PRELUDE = 'window.__name = (value) => value;';

export interface Driver {
  /** Runs a function in the page. It sees nothing outside itself but its argument. */
  evaluate<A, R>(work: (argument: A) => R | Promise<R>, argument: A): Promise<R>;
  press(key: string): Promise<void>;
}

export interface Engine {
  name: string;
  /** Milliseconds to the first screen, by how it was reached. */
  firstScreens(loads: number): Promise<Record<string, number[]>>;
  open(): Promise<Driver>;
  close(): Promise<void>;
}

/** The expression that calls `work` in a page. */
export const callOf = <A>(work: (argument: A) => unknown, argument: A) => `(${work})(${JSON.stringify(argument)})`;

export function waitFor(page: Driver, selector: string) {
  return page.evaluate(async (selector) => {
    const deadline = performance.now() + 60_000;
    while (!document.querySelector(selector)) {
      if (performance.now() > deadline) throw new Error(`The page has no ${selector}`);
      await new Promise(requestAnimationFrame);
    }
  }, selector);
}
