<script lang="ts">
  import BookOpen from '@lucide/svelte/icons/book-open';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import Plus from '@lucide/svelte/icons/plus';
  import Unplug from '@lucide/svelte/icons/unplug';
  import X from '@lucide/svelte/icons/x';
  import { onDestroy } from 'svelte';
  import { backend } from '../backend';
  import type { ItemOutcome } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import Empty from '../design/Empty.svelte';
  import Outcomes from '../design/Outcomes.svelte';
  import Pending from '../design/Pending.svelte';
  import { step } from '../design/step';
  import VirtualList from '../design/VirtualList.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { listMotions, offer } from '../shell/commands.svelte';
  import { takeDrops } from '../shell/drops.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import Message from '../text/Message.svelte';
  import { count } from '../text/units';
  import AddDialog, { type Adding } from './AddDialog.svelte';
  import CollectionPane from './CollectionPane.svelte';

  let { name }: { name: string | null } = $props();

  const MOST_REFUSED = 5;
  const query = liveQuery(() => backend.call('collections', {}), {
    on: anyOf('knowledge', 'settings', 'search'),
    restMs: 300,
  });
  let adding = $state.raw<Adding | null>(null);
  let refused = $state.raw<{ collection: string; files: ItemOutcome[] } | null>(null);
  let left = false;
  onDestroy(() => (left = true));

  const collections = $derived(query.value ?? []);
  const collection = $derived(collections.find((other) => other.name === name) ?? collections[0]);
  const start = () => (adding = { what: 'files', collection: '' });

  function move(by: number) {
    const next = collection && step(collections, collections.indexOf(collection), by);
    if (next) router.replace(to.knowledge(next.name));
  }

  function onadded(added: string, files: ItemOutcome[]) {
    // The core's own spelling of the name.
    const collection = added.replaceAll('_', '-');
    refused = files.length ? { collection, files } : null;
    if (!left) router.replace(to.knowledge(collection));
  }

  takeDrops({
    icon: FilePlus,
    title: 'Drop to add to knowledge',
    about: 'Text files, and folders of them.',
    take: (paths) => (adding = { what: 'files', collection: collection?.name ?? '', paths }),
  });
  offer(() => [
    ...listMotions(move),
    { id: 'new-collection', title: 'New collection', icon: Plus, key: 'n', run: start },
  ]);
</script>

{#if query.failure || !collection}
  <div class="bar"><h1>Knowledge</h1></div>
  {#if query.failure}
    {const { message, hint } = $derived(query.failure)}
    <div class="pane" role="alert">
      <Empty icon={Unplug} title="The collections cannot be read">
        <span class="wrap"><Message of={hint ? `${message}\n${hint}` : message} /></span>
        {#snippet actions()}
          <Button onclick={query.refresh}>Try again</Button>
          <a class="button" href={to.settings('knowledge')}>Open settings</a>
        {/snippet}
      </Empty>
    </div>
  {:else if query.value}
    <Empty icon={BookOpen} title="No collection yet">
      A collection holds notes, docs or code, cut into chunks. A tool can search it once you approve that permission.
      {#snippet actions()}<Button kind="primary" key="n" onclick={start}>New collection</Button>{/snippet}
    </Empty>
  {:else}
    <Pending />
  {/if}
{:else}
  <div class="split">
    <section class="pane" aria-label="Collections">
      <div class="bar">
        <h1 class="grow">Knowledge</h1>
        <Button icon={Plus} label="New collection" onclick={start} />
      </div>
      <VirtualList
        items={collections}
        key={(row) => row.name}
        rowHeight={40}
        current={collection.name}
        aria-label="Collections"
      >
        {#snippet row(row)}
          {const current = $derived(row.name === collection?.name)}
          <div class={['entry row', { current }]} role="listitem">
            <a class="cover grow truncate" href={to.knowledge(row.name)} aria-current={current}><b>{row.name}</b></a>
            {#if row.stale}<span class="badge warn">Reindex</span>{/if}
            <span class="muted small figure">{count(row.chunks, 'chunk')}</span>
          </div>
        {/snippet}
      </VirtualList>
    </section>
    <section class="pane" aria-label="Collection">
      {#key collection.name}
        <CollectionPane {collection} onadd={(wanted) => (adding = wanted)}>
          {#if refused?.collection === collection.name}
            {const { files } = $derived(refused)}
            <div class="strip">
              <Card
                tone="warn"
                title="{count(files.length, 'file')} left out"
                note={files.length > MOST_REFUSED ? `the first ${MOST_REFUSED}` : undefined}
              >
                {#snippet actions()}<Button
                    kind="quiet"
                    compact
                    icon={X}
                    label="Close"
                    onclick={() => (refused = null)}
                  />{/snippet}
                <div class="card-row"><Outcomes outcomes={files.slice(0, MOST_REFUSED)} /></div>
              </Card>
            </div>
          {/if}
        </CollectionPane>
      {/key}
    </section>
  </div>
{/if}
{#if adding}<AddDialog {adding} {onadded} onclose={() => (adding = null)} />{/if}

<style>
  .entry {
    height: 40px;
    padding: 0 12px 0 20px;
  }

  .split > .pane:first-child .bar {
    padding-left: 20px;
  }
</style>
