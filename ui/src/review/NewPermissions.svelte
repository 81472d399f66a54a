<!-- What a proposal wants that the live version does not have, and the least that it could do with. -->
<script lang="ts">
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import type { Review } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import { parseEntry, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';
  import { runById } from '../shell/commands.svelte';
  import { count } from '../text/units';
  import { narrowerSet } from './narrowest';

  let { review }: { review: Review } = $props();

  const added = $derived(review.changes.permissions_added);
  const grave = $derived(review.permissions.native || review.permissions.reveal.length > 0);
  const narrower = $derived(narrowerSet(review));
</script>

{#if added.length}
  <Card tone={grave ? 'bad' : 'warn'} icon={ShieldAlert} title={count(added.length, 'new permission')}>
    {#snippet actions()}
      {#if review.state === 'pending'}<Button compact key="p" onclick={() => runById('narrow')}>Narrow</Button>{/if}
    {/snippet}
    <!-- Never cut short: a long list must not hide its last entry. -->
    {#each added as entry (entry)}
      <div class="card-row row top">
        <Entry of={parseEntry(entry)} />
        <OverrideBadge entry={parseEntry(entry)} overrides={review} />
        {#if review.observed.unused.includes(entry)}<span class="badge warn">No example or test used it</span>{/if}
      </div>
    {/each}
    {#if narrower}
      <div class="card-row row top narrowest" role="group" aria-label="The narrowest set">
        <div class="grow stack" style:--gap="3px">
          <p class="caption">Its examples and tests need {narrower.length ? 'only this' : 'no permission'}</p>
          {#each narrower as entry (written(entry))}<Entry of={entry} />{/each}
        </div>
        <Button compact onclick={() => runById('narrowest')}>Narrow to that</Button>
      </div>
    {/if}
  </Card>
{/if}

<style>
  .narrowest {
    padding-right: 6px;
    background: var(--sunken);
  }
</style>
