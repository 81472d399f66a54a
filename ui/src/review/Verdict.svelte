<script lang="ts">
  import type { Review } from '../backend/types';
  import { toneOf } from '../design/status';
  import Status from '../design/Status.svelte';
  import { verdictOf } from './verdict';

  let { review, onopen }: { review: Review; onopen: () => void } = $props();
</script>

<div class="card" role="group" aria-label="Verdict">
  {#each Object.entries(verdictOf(review)) as [question, { status, value, note }] (question)}
    <button type="button" tabindex="-1" class={toneOf(status)} title="Show every check and test" onclick={onopen}>
      <span class="caption">{question}</span>
      <b class="row"><Status of={status} /><span class="truncate">{value}</span></b>
      <span class="note muted truncate" title={note}>{note}</span>
    </button>
  {/each}
</div>

<style>
  .card {
    display: grid;
    grid-auto-columns: minmax(max-content, 1fr);
    grid-auto-flow: column;
  }

  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    padding: 7px 6px 7px 12px;
  }

  button:hover {
    background: var(--sunken);
  }

  button + button {
    border-left: 1px solid var(--line);
  }

  b {
    gap: 5px;
    font-size: 13.5px;
  }

  :is(.warn, .bad) b {
    color: var(--tone);
  }

  .note {
    /* A long note is cut, and does not widen its column. */
    width: 0;
    min-width: 100%;
    font-size: 11.5px;
  }
</style>
