<!-- A reviewer's own call of unapproved code. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { JsonValue, Review } from '../backend/types';
  import CallForm from '../call/CallForm.svelte';
  import FunctionPicker from '../call/FunctionPicker.svelte';
  import Tick from '../design/Tick.svelte';
  import { entriesOf, parseEntry, setOf, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';

  let { review }: { review: Review } = $props();
  let index = $state(0);
  let ticked = $state<string[]>([]);
  let ask = $state(true);
  let form = $state<CallForm>();

  const fn = $derived(review.functions[index]);
  const entries = $derived(entriesOf(review.permissions));

  export const focus = () => form?.focus();

  function call(name: string, args: JsonValue) {
    const permissions = ticked.length ? setOf(ticked.map(parseEntry)) : null;
    const params = { id: review.id, digest: review.digest, function: name, args, permissions, ask };
    // Each real trial needs its own ticks.
    ticked = [];
    ask = true;
    return backend.call('try_proposal', params);
  }
</script>

<div class="stack">
  <FunctionPicker functions={review.functions} bind:index />
  {#if fn}
    {#key index}
      <CallForm
        bind:this={form}
        {fn}
        owner="proposal {review.digest}"
        tool={review.tool}
        action={ticked.length ? 'Run once for real' : entries.length ? 'Run on fixtures' : 'Run'}
        initial={review.request_call?.function === fn.name ? review.request_call.args : undefined}
        onFixtures={!ticked.length}
        call={(args) => call(fn.name, args)}
      >
        {#snippet options()}
          {#if entries.length}
            <fieldset class="field">
              <legend><b>Allow for one real call</b></legend>
              <p class="muted small">
                With nothing ticked, it sees only its examples’ fixtures. A real call is audited.
              </p>
              {#each entries as entry (written(entry))}
                <label class="row top">
                  <input type="checkbox" value={written(entry)} bind:group={ticked} /><Entry of={entry} />
                  <OverrideBadge {entry} overrides={review} />
                </label>
              {/each}
            </fieldset>
            {#if review.can_change}
              <Tick label="Ask me before a real call changes anything" bind:checked={ask} />
            {/if}
          {/if}
          {#if review.granted.length}
            <p class="muted small">
              A trial gets none of what this library granted to the tool. Once approved, it does.
            </p>
          {/if}
        {/snippet}
      </CallForm>
    {/key}
  {/if}
</div>
