// What was entered in a call's form, and what came of it. It outlives a look at the code, the run or a held call.

import { SvelteMap } from 'svelte/reactivity';
import type { CallOutcome, JsonValue, RunId } from '../backend/types';
import { Task } from '../live/task.svelte';
import type { JsonObject } from '../text/json';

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
  /** Arguments that no field can show. They are sent with the fields'. */
  others = $state.raw<JsonObject>({});
  task = new Task();
  /** The call that is under way, with the held calls and the newest run from before it, which cannot be its own. */
  sent = $state.raw<{ action: string; dry: boolean; heldBefore: number[]; runBefore: RunId }>();
  last = $state.raw<Answered>();
}

const forms: Record<string, Entered> = {};

export const enteredIn = (form: string) => ({ fresh: !(form in forms), entered: (forms[form] ??= new Entered()) });
