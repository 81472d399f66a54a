/** A longer pause ends a run of typing. */
const PAUSE_MS = 800;

/** Tells text from shortcuts, for a person who types on after their field has gone or lost the focus. */
export class TypingDetector {
  #lastAt = -Infinity;

  /** Notes a character, and answers whether it is part of a text. One that is no shortcut starts a text. */
  character(at: number, isShortcut: boolean): boolean {
    const typing = !isShortcut || at - this.#lastAt < PAUSE_MS;
    if (typing) this.#lastAt = at;
    return typing;
  }

  /** The person left the text on purpose. */
  reset() {
    this.#lastAt = -Infinity;
  }
}
