/** Longer than a double click, and than the delay before a held key repeats. */
export const COOLDOWN_MS = 800;

/**
 * Keeps a proposal or a held call from being decided just after it has appeared, when a key or click was meant for the one before.
 * Each refused attempt starts the wait again, so that no run of presses outlasts it.
 */
export class Cooldown {
  #ready = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onchange: (ready: boolean) => void) {}

  /** Refuses every attempt, until `restart`. */
  stop() {
    clearTimeout(this.#timer);
    this.#set(false);
  }

  restart() {
    this.stop();
    this.#timer = setTimeout(() => this.#set(true), COOLDOWN_MS);
  }

  /** Whether a decision may be made now. */
  attempt(): boolean {
    if (!this.#ready) this.restart();
    return this.#ready;
  }

  #set(ready: boolean) {
    this.#ready = ready;
    this.onchange(ready);
  }
}
