// What this person has done in the window, so that undo can name the last thing and take back exactly that.

import { Failure } from '../backend/failure';
import { inBackground } from './background.svelte';
import { ask } from './prompt.svelte';
import { attempt, explain, toast, type Toast } from './toasts.svelte';

export interface Action {
  /** It follows the word "Undo", as in "the approval of slugify". */
  name: string;
  /** Absent if it cannot be taken back. It says what it did with a toast of its own. */
  undo?: () => Promise<unknown>;
  /** What undoing it would do now, in sentences. It throws if that is no longer possible. */
  preview?: () => Promise<string> | string;
}

/** The refusals that trying again would not change. */
const FINAL = ['WRONG_STATE', 'NOT_FOUND', 'DIGEST_MISMATCH', 'REFUSED'];

const isFinal = (thrown: unknown) => thrown instanceof Failure && FINAL.includes(thrown.code);

export class History {
  /** Oldest first. */
  #actions = $state.raw<Action[]>([]);
  /** An action may be one that can be undone only once the later one has been. */
  #undoing: Promise<unknown> = Promise.resolve();

  get last() {
    return this.#actions.at(-1);
  }

  /** Adds an action. With `message` it also says that it was done, beside a button that takes it back. */
  record(action: Action, message?: string, kind?: Toast['kind']) {
    this.#actions = [...this.#actions, action];
    if (message) toast(message, action.undo && { title: 'Undo', run: () => this.undo(action) }, kind);
  }

  findLast<T extends Action>(wanted: (action: Action) => action is T) {
    return this.#actions.findLast(wanted);
  }

  #drop(action: Action) {
    this.#actions = this.#actions.filter((other) => other !== action);
  }

  /** Takes an action back without a question. It stays in the history if that fails for a passing reason. */
  async undo(action: Action) {
    const before = this.#actions;
    this.#drop(action);
    const work = this.#undoing.then(action.undo);
    this.#undoing = work.catch((thrown) => {
      if (isFinal(thrown) || !before.includes(action)) return;
      this.#actions = this.#actions.toSpliced(before.indexOf(action), 0, action);
    });
    await inBackground(`Undoing ${action.name}…`, work);
  }

  /** Names an action and what undoing it does, and then asks. One that cannot be undone leaves the history. */
  async askToUndo(action: Action) {
    if (!action.undo) {
      this.#drop(action);
      return explain(`The last thing that you did was ${action.name}, which cannot be undone.`);
    }
    const body = await this.#undoing.then(action.preview ?? (() => undefined)).catch((thrown) => {
      if (isFinal(thrown)) this.#drop(action);
      throw thrown;
    });
    ask({
      title: `Undo ${action.name}?`,
      body,
      action: 'Undo',
      // The dialog does not wait, since checks may run again.
      submit: async () => void attempt(() => this.undo(action)),
    });
  }
}

export const actionHistory = new History();
