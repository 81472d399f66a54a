// The core's two-step calls: it refuses with `NEEDS_CONFIRMATION`, and is asked again once the person agrees.

import { Cancelled, Failure } from './failure';

/** Sends a request, and again as confirmed if the core asks and `agree` answers true. A no throws `Cancelled`. */
export async function sendWithConfirmation<T>(
  send: (confirmed: boolean) => Promise<T>,
  agree: (message: string) => Promise<boolean>,
): Promise<T> {
  try {
    return await send(false);
  } catch (thrown) {
    if (!(thrown instanceof Failure) || thrown.code !== 'NEEDS_CONFIRMATION') throw thrown;
    if (!(await agree(thrown.message))) throw new Cancelled();
    return send(true);
  }
}
