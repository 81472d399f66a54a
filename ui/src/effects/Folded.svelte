<!-- The first rows of a call's effects. Its button says what is folded, if that is grave. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Effect } from '../backend/types';
  import { count, digits } from '../text/units';
  import { weightOf, type Weight } from './describe';

  interface Props {
    items: T[];
    first: number;
    effectOf: (item: T) => Effect | undefined;
    row: Snippet<[T]>;
  }

  let { items, first, effectOf, row }: Props = $props();

  const STEP = 100;
  let more = $state(0);
  const shown = $derived(items.length <= first + more + 1 ? items : items.slice(0, first + more));
  const left = $derived(items.slice(shown.length));

  const folded = (weight: Weight) =>
    left.map(effectOf).filter((effect) => effect && effect.kind !== 'call' && weightOf(effect) === weight).length;
</script>

{#each shown as item, index (index)}{@render row(item)}{/each}
{#if left.length}
  <button type="button" class="dotted muted small" onclick={() => (more += STEP)}>
    <span>Show {left.length > STEP + 1 ? `${STEP} of ${digits(left.length)}` : left.length} more</span>
    {#if folded('delete')}<span class="bad toned">{count(folded('delete'), 'deletion')}</span>{/if}
    {#if folded('unknown')}<span class="warn toned">others are not seen or not listed</span>{/if}
  </button>
{/if}

<style>
  button {
    justify-self: start;
    padding-left: var(--indent, 23px);
  }

  button:hover {
    color: var(--text);
  }
</style>
