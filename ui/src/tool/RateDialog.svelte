<script lang="ts">
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import type { Rating } from '../backend/types';
  import FormDialog from '../design/FormDialog.svelte';
  import Stars from './Stars.svelte';

  let { name, earlier, onclose }: { name: string; earlier: Rating | undefined; onclose: () => void } = $props();

  const LEVELS = ['Does not work', 'Poor', 'Fair', 'Good', 'Does just what it says'];
  let rating = $state(untrack(() => earlier?.rating ?? 0));
  let comment = $state(untrack(() => earlier?.comment ?? ''));

  const submit = () => backend.call('rate', { name, rating, comment });
</script>

<FormDialog title="Rate {name}" action="Rate" ready={rating > 0} guarded {submit} {onclose}>
  <p class="soft">Ratings move a tool up or down in searches. A new one replaces your last.</p>
  <div class="card" role="radiogroup" aria-label="Rating">
    {#each [5, 4, 3, 2, 1] as value (value)}
      <label class="card-row row">
        <input type="radio" name="rating" {value} bind:group={rating} /><Stars rating={value} />{LEVELS[value - 1]}
      </label>
    {/each}
  </div>
  <label class="field">
    <span class="label">Comment, if any</span>
    <textarea class="input" rows="2" bind:value={comment}></textarea>
  </label>
</FormDialog>

<style>
  .card-row {
    gap: 10px;
    cursor: pointer;
  }
</style>
