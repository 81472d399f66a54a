<!-- What a call would have done, and where its dry run had to stop. -->
<script lang="ts">
  import OctagonPause from '@lucide/svelte/icons/octagon-pause';
  import type { Effect } from '../backend/types';
  import Card from '../design/Card.svelte';
  import { inline } from '../text/json';
  import EffectList from './EffectList.svelte';
  import PlannedEffects from './PlannedEffects.svelte';

  let { effects, stoppedBefore }: { effects: Effect[]; stoppedBefore: Effect | null } = $props();

  const earlier = $derived(inline(effects.at(-1)) === inline(stoppedBefore) ? effects.slice(0, -1) : effects);
</script>

<div class="field" role="group" aria-label="What would happen">
  <div class="row wrapping">
    <h3>What would happen</h3>
    <span class="muted small">its reads were real, and nothing was changed</span>
  </div>
  {#if earlier.length}
    <div class="card"><div class="card-row"><EffectList effects={earlier} first={12} planned /></div></div>
  {:else if !stoppedBefore}
    <p class="muted">It would write, send and call nothing.</p>
  {/if}
  {#if stoppedBefore}
    <Card tone="warn" icon={OctagonPause} title="It stopped before this" note="a real call may do more">
      <div class="card-row"><PlannedEffects effects={[stoppedBefore]} /></div>
    </Card>
  {/if}
</div>
