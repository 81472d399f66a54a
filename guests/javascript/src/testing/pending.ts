/** Assertions that end later. A test waits for those that it forgot to await. */

const pending: Watched<undefined>[] = [];

/** Tells whether anyone took over the outcome. `await` calls `then` on a subclass, though not on a plain promise. */
class Watched<T> extends Promise<T> {
  handled = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.handled = true;
    return super.then(fulfilled, rejected);
  }
}

export function track(assertion: Promise<void>): Promise<void> {
  const watched = new Watched<undefined>((resolve, reject) => void assertion.then(() => resolve(undefined), reject));
  pending.push(watched);
  return watched;
}

/** Rejects if an assertion that nobody awaited fails. */
export async function forgottenAssertions(): Promise<void> {
  await Promise.all(pending.splice(0).filter(({ handled }) => !handled));
}
