/** `AbortController` and `AbortSignal`. */

import { now, setTimeout } from '../event-loop.ts';

type Listener = (event: { type: 'abort'; target: AbortSignal }) => void;

export const ABORT = Symbol('abort');
/** When a signal will time out. No timer can fire during a request, so `fetch` hands this to the host. */
export const DEADLINE = Symbol('deadline');

export function timeoutError(): DOMException {
  return new DOMException('The operation timed out.', 'TimeoutError');
}

export class AbortSignal {
  aborted = false;
  reason: unknown;
  onabort: Listener | null = null;
  [DEADLINE] = Infinity;
  readonly #listeners = new Set<Listener>();

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    signal[ABORT](reason);
    return signal;
  }

  static timeout(milliseconds: number): AbortSignal {
    const signal = new AbortSignal();
    signal[DEADLINE] = now() + milliseconds;
    setTimeout(() => signal[ABORT](timeoutError()), milliseconds).unref();
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const each of signals) {
      signal[DEADLINE] = Math.min(signal[DEADLINE], each[DEADLINE]);
      if (each.aborted) signal[ABORT](each.reason);
      each.addEventListener('abort', () => signal[ABORT](each.reason));
    }
    return signal;
  }

  addEventListener(type: string, listener: Listener): void {
    if (type === 'abort') this.#listeners.add(listener);
  }

  removeEventListener(type: string, listener: Listener): void {
    if (type === 'abort') this.#listeners.delete(listener);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  [ABORT](reason: unknown = new DOMException('The operation was aborted.', 'AbortError')): void {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    for (const listener of [this.onabort, ...this.#listeners]) listener?.call(this, { type: 'abort', target: this });
  }
}

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    this.signal[ABORT](reason);
  }
}
