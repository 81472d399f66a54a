import { Cancelled, Failure } from '../backend/failure';

/** Something that a person started, with its progress and its failure. It does not run twice at once. */
export class Task {
  busy = $state(false);
  failure = $state.raw<Failure | null>(null);

  /** Answers whether the work was done: false if it failed, was cancelled or was already under way. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    if (this.busy) return false;
    this.busy = true;
    this.failure = null;
    try {
      await work();
      return true;
    } catch (thrown) {
      if (!(thrown instanceof Cancelled)) this.failure = Failure.from(thrown);
      return false;
    } finally {
      this.busy = false;
    }
  }
}
