<!-- The effects of a call that was just made, from its run. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { RunId } from '../backend/types';
  import FailureNotice from '../design/FailureNotice.svelte';
  import RunEffects from '../effects/RunEffects.svelte';
  import { concerns } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { isUnderWay } from '../runs/kinds';

  let { id, onFixtures }: { id: RunId; onFixtures: boolean } = $props();
  const query = liveQuery(() => backend.call('run', { id }), { on: (change) => concerns(change, 'run', id) });
</script>

{#if query.value?.id === id}
  <RunEffects effects={query.value.effects} underWay={isUnderWay(query.value)} {onFixtures} />
{:else}
  <FailureNotice failure={query.failure} retry={query.refresh} />
{/if}
