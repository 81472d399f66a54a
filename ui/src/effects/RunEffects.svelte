<!-- What a run did, or has done so far. -->
<script lang="ts">
  import type { Effect } from '../backend/types';
  import EffectList from './EffectList.svelte';

  let {
    effects,
    underWay = false,
    onFixtures = false,
  }: { effects: Effect[] | null; underWay?: boolean; onFixtures?: boolean } = $props();
</script>

<div class="field" role="group" aria-label="Effects">
  <div class="row">
    <h3>Effects</h3>
    {#if underWay}<span class="muted small">so far</span>{/if}
    {#if onFixtures}<span class="muted small">on fixtures, so nothing real was changed</span>{/if}
  </div>
  {#if effects === null}
    <p class="muted">What it did was not recorded.</p>
  {:else if effects.length}
    <div class="card"><div class="card-row"><EffectList {effects} first={12} /></div></div>
  {:else}
    <p class="muted">{underWay ? 'None yet.' : 'It wrote, sent and called nothing.'}</p>
  {/if}
</div>

<style>
  .card {
    container: effects / inline-size;
  }
</style>
