<!-- The flags that have no card of their own name, so that the page leaves out nothing that the queue marks. -->
<script lang="ts">
  import type { FlagKind, Review } from '../backend/types';
  import FlagBadge from './FlagBadge.svelte';
  import { tonedFlags } from './flags';

  let { review }: { review: Review } = $props();

  const SPELLED_OUT: FlagKind[] = [
    'permissions',
    'changed_answers',
    'changed_effects',
    'removed_tests',
    'breaking_changes',
    'findings',
    'stale',
  ];
  const flags = $derived(tonedFlags(review).filter(({ kind }) => !SPELLED_OUT.includes(kind)));
</script>

{#if review.state === 'pending' && flags.length}
  <div class="row wrapping" role="group" aria-label="Flags">
    <span class="caption">Flagged</span>
    {#each flags as flag, index (index)}<FlagBadge {flag} />{/each}
  </div>
{/if}
