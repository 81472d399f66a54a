<script lang="ts">
  import { backend } from '../backend';
  import Pending from '../design/Pending.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import PackCard from './PackCard.svelte';
  import { liveOpenProposals } from './proposed';

  let { only, oninstall, onopen }: { only?: string; oninstall?: () => void; onopen?: () => void } = $props();

  const query = liveQuery(() => backend.call('packs', {}), { on: anyOf('tool', 'settings'), restMs: 500 });
  const proposalOf = liveOpenProposals();
  // One that was just added must be in sight.
  const rank = ({ name, url }: { name: string; url: string | null }) => (url ? 0 : name === 'starter' ? 1 : 2);
  const packs = $derived(
    (query.value ?? []).filter(({ name }) => !only || name === only).sort((a, b) => rank(a) - rank(b)),
  );
</script>

{#each packs as pack (pack.name)}
  <PackCard {pack} {proposalOf} {oninstall} {onopen} />
{:else}
  <Pending failure={query.failure} retry={query.refresh} />
{/each}
