<!-- The calls whose answer changed from one version to another. -->
<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import type { Changes } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import { count } from '../text/units';
  import ChangedAnswer from './ChangedAnswer.svelte';
  import PrivateNote from './PrivateNote.svelte';

  interface Props {
    changes: Changes;
    /** Whether the tool has several functions, so that a call must name its own. */
    named: boolean;
    first?: number;
  }

  let { changes, named, first }: Props = $props();

  // Calls that someone really made say more than generated ones.
  const WEIGHT = { recorded: 0, example: 1, generated: 2 };
  const calls = $derived([...changes.behaviour].sort((a, b) => WEIGHT[a.source] - WEIGHT[b.source]));
</script>

{#if calls.length}
  <Card
    tone="warn"
    icon={ArrowLeftRight}
    title="{count(calls.length + changes.behaviour_unlisted, 'answer')} changed"
    note="of {count(changes.compared, 'call')} run on both versions{changes.behaviour_unlisted
      ? `; ${calls.length} are listed`
      : ''}"
  >
    {#snippet actions()}<PrivateNote {calls} />{/snippet}
    <Few items={calls} {first}>
      {#snippet row(call)}<ChangedAnswer {call} {named} />{/snippet}
    </Few>
  </Card>
{/if}
