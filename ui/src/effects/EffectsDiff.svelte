<!-- The calls whose effects changed from one version to another. -->
<script lang="ts">
  import Zap from '@lucide/svelte/icons/zap';
  import type { Changes } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import PrivateNote from '../evidence/PrivateNote.svelte';
  import ChangedCall from './ChangedCall.svelte';
  import { addedEffects, callsChanged, changeInBrief, heaviestFirst } from './describe';

  let { changes, first = 1 }: { changes: Changes; first?: number } = $props();

  // Among equally grave calls, those that someone really made say the most.
  const ORDER = { recorded: 0, example: 1, generated: 2 };
  const calls = $derived(
    heaviestFirst(
      [...changes.effects].sort((a, b) => ORDER[a.source] - ORDER[b.source]),
      addedEffects,
    ),
  );
  const { text, grave } = $derived(changeInBrief(calls));
</script>

{#if calls.length}
  <Card
    tone={grave ? 'bad' : 'warn'}
    icon={Zap}
    title="Effects changed on {callsChanged(changes)}"
    note={text === 'changed' ? undefined : `it ${text}`}
  >
    {#snippet actions()}<PrivateNote {calls} />{/snippet}
    <Few items={calls} {first}>{#snippet row(call)}<ChangedCall {call} />{/snippet}</Few>
  </Card>
{/if}
