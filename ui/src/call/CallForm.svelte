<!-- Calls one function from a form built from its schema, and shows the answer beside it. -->
<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import Play from '@lucide/svelte/icons/play';
  import { untrack, type Snippet } from 'svelte';
  import { backend } from '../backend';
  import { Failure } from '../backend/failure';
  import { writeJson } from '../backend/json';
  import type { CallOutcome, Function, JsonValue } from '../backend/types';
  import Button from '../design/Button.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Tabs from '../design/Tabs.svelte';
  import DryRunEffects from '../effects/DryRunEffects.svelte';
  import { sharedHeldCalls } from '../held/calls.svelte';
  import HeldCard from '../held/HeldCard.svelte';
  import Keys from '../shell/Keys.svelte';
  import { sharedOverview } from '../shell/overview';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import { spellOut } from '../text/invisible';
  import { argumentList, isObject, parseJson } from '../text/json';
  import Answer from './Answer.svelte';
  import { enteredIn, type Answered } from './entered.svelte';
  import FieldInput from './FieldInput.svelte';
  import { argumentsOf, fieldsOf, splitArguments } from './fields';
  import OutcomeEffects from './OutcomeEffects.svelte';
  import StopButton from './StopButton.svelte';

  interface Props {
    fn: Function;
    /** Whose function it is. What is entered is kept under this and the function's name. */
    owner: string;
    action: string;
    /** The arguments to start with. */
    initial?: JsonValue;
    call: (args: JsonValue) => Promise<CallOutcome>;
    /** Offered beside the call, if given. */
    dryRun?: (args: JsonValue) => Promise<CallOutcome>;
    /** The next call reaches only fixtures. */
    onFixtures?: boolean;
    /** Shown above the button. */
    options?: Snippet;
    /** What can be done with an answer. */
    next?: Snippet<[Answered]>;
  }

  let { fn, owner, action, initial, call, dryRun, onFixtures = false, options, next }: Props = $props();

  const MODES = [
    { id: 'form', title: 'Form' },
    { id: 'json', title: 'JSON' },
  ] as const;
  const fields = $derived(fieldsOf(fn.parameters));
  const { entered, fresh } = untrack(() => enteredIn(`${owner} ${fn.name}`));
  const { typed, task } = entered;
  const { sent, last } = $derived(entered);
  let problems = $state.raw<ReadonlyMap<string, string>>();
  let form: HTMLFormElement;

  const held = sharedHeldCalls();
  const overview = sharedOverview();
  // The call's run is not known until it ends, so its held calls are told by who made them, and when.
  const person = $derived(`person:${overview.value?.reviewer}`);
  const waiting = $derived(
    held.value?.filter(({ id, caller }) => sent && !sent.dry && !sent.heldBefore.includes(id) && caller === person) ??
      [],
  );

  export const focus = () => form.querySelector<HTMLElement>('.field .input, [type=submit]')?.focus();

  function fill(args: JsonValue | undefined) {
    if (!isObject(args)) return;
    entered.json = writeJson(args, 2);
    problems = undefined;
    typed.clear();
    const split = splitArguments(fields, args);
    for (const [name, text] of split.typed) typed.set(name, text);
    entered.others = split.others;
  }
  if (fresh) untrack(() => fill(initial));

  function type(name: string, text: string | undefined) {
    if (text === undefined) typed.delete(name);
    else typed.set(name, text);
    entered.others = Object.fromEntries(Object.entries(entered.others).filter(([other]) => other !== name));
  }

  /** Undefined if they cannot be read, and then the form says why. */
  function readArguments() {
    const read =
      entered.mode === 'form'
        ? argumentsOf(fields, typed, entered.others)
        : { args: parseJson(entered.json), problems: undefined };
    problems = read.problems;
    const wanted = read.args === undefined ? 'JSON' : 'an object';
    task.failure = isObject(read.args) ? null : new Failure('INVALID_INPUT', `The arguments are not ${wanted}.`);
    return problems?.size || task.failure ? undefined : read.args;
  }

  function switchTo(wanted: typeof entered.mode) {
    if (wanted === entered.mode) return;
    const args = readArguments();
    if (args === undefined) return;
    fill(args);
    entered.mode = wanted;
  }

  async function send(make: typeof call, dry: boolean) {
    entered.last = undefined;
    const args = readArguments();
    if (args === undefined) return;
    const [newest] = await backend.call('runs', { limit: 1 });
    entered.sent = { action, dry, heldBefore: held.value?.map(({ id }) => id) ?? [], runBefore: newest?.id ?? 0 };
    try {
      entered.last = { onFixtures, dry, args, outcome: await make(args) };
    } finally {
      entered.sent = undefined;
    }
    const { parameter, message } = entered.last.outcome.result.error ?? {};
    if (parameter && message) problems = new Map([[parameter, message]]);
  }

  function onsubmit(event: Event) {
    event.preventDefault();
    void task.run(() => send(call, false));
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && form.contains(event.target as Node)) {
      onsubmit(event);
    }
  }
</script>

<svelte:window {onkeydown} />

<form bind:this={form} {onsubmit}>
  <div class="stack">
    <div class="row">
      <Tabs label="Arguments as" look="pills" tabs={MODES} selected={entered.mode} onselect={switchTo} />
      <span class="grow"></span>
      {#if fn.examples.length}
        <select
          class="input examples"
          aria-label="Fill in an example"
          onchange={({ currentTarget }) => fill(fn.examples[currentTarget.selectedIndex - 1]?.args)}
        >
          <option>Fill in an example</option>
          {#each fn.examples as { args }, index (index)}
            <option>{spellOut(argumentList(args).slice(0, 70)) || 'No arguments'}</option>
          {/each}
        </select>
      {/if}
    </div>
    {#if entered.mode === 'json'}
      <textarea class="input mono" rows="8" spellcheck="false" aria-label="Arguments" bind:value={entered.json}
      ></textarea>
    {:else}
      <div class="fields">
        {#each fields as field (field.name)}
          <FieldInput
            {field}
            text={typed.get(field.name)}
            problem={problems?.get(field.name)}
            onchange={(text) => type(field.name, text)}
          />
        {:else}
          <p class="muted">It takes no arguments.</p>
        {/each}
      </div>
      {#if Object.keys(entered.others).length}
        <p class="row top small">
          <span class="grow soft wrap">Also sent: <code><Clipped of={argumentList(entered.others)} /></code></span>
          <button type="button" class="link" onclick={() => (entered.others = {})}>Leave out</button>
        </p>
      {/if}
    {/if}
  </div>
  <div class="outcome stack">
    {@render options?.()}
    <div class="row">
      <Button kind="primary" type="submit" icon={Play} busy={sent?.dry === false}>{sent?.action ?? action}</Button>
      {#if sent}<StopButton caller={person} name={fn.name} after={sent.runBefore} />{:else}<Keys of="mod+Enter" />{/if}
      {#if dryRun}
        <span class="grow"></span>
        <Button
          icon={Eye}
          title="Shows what the call would do, and changes nothing"
          busy={!!sent?.dry}
          onclick={() => task.run(() => send(dryRun, true))}
        >
          Dry run
        </Button>
      {/if}
    </div>
    <FailureNotice failure={task.failure} />
    <div class="stack" role="group" aria-label="Answer" aria-live="polite">
      {#if waiting.length}
        <HeldCard calls={waiting} />
      {:else if last}
        <Answer
          result={last.outcome.result}
          returns={fn.returns}
          dry={last.dry}
          stopped={!!last.outcome.stopped_before}
        />
        {#if last.dry}<DryRunEffects
            effects={last.outcome.effects}
            stoppedBefore={last.outcome.stopped_before}
          />{:else if last.outcome.run !== null}<OutcomeEffects
            id={last.outcome.run}
            onFixtures={last.onFixtures}
          />{/if}
        <div class="row wrapping">
          {@render next?.(last)}
          {#if last.outcome.run !== null}<a class="link small" href={to.runs(last.outcome.run)}>Open the run</a>{/if}
        </div>
      {:else}
        <p class="unanswered muted">The answer appears here.</p>
      {/if}
    </div>
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
    align-items: start;
    gap: 20px;
  }

  /* Beside a long form, the button and the answer stay in view. */
  .outcome {
    position: sticky;
    top: 52px;
  }

  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    align-items: start;
    gap: 12px 16px;
  }

  select.examples {
    width: 150px;
    color: var(--soft);
  }

  .unanswered {
    padding: 44px 12px;
    border: 1px dashed var(--line-strong);
    border-radius: 8px;
    text-align: center;
  }
</style>
