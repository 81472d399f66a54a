// What was entered in a call's form, and what came of it. It outlives a look at the code, the run or a held call.

import { SvelteMap } from 'svelte/reactivity';
import type { CallOutcome, JsonValue } from '../backend/types';
import { Task } from '../live/task.svelte';

export interface Answered {
  outcome: CallOutcome;
  args: JsonValue;
  dry: boolean;
  onFixtures: boolean;
}

class Entered {
  mode = $state<'form' | 'json'>('form');
  json = $state('{}');
  typed = new SvelteMap<string, string>();
  task = new Task();
  /** The call that is under way, with the held calls that were there before it and so cannot be its own. */
  sent = $state.raw<{ dry: boolean; heldBefore: number[] }>();
  last = $state.raw<Answered>();
}

const forms: Record<string, Entered> = {};

export const enteredIn = (form: string) => ({ fresh: !(form in forms), entered: (forms[form] ??= new Entered()) });
