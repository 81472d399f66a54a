<!-- A collection's entries, or the chunks that a search of it finds. -->
<script lang="ts">
  import BookOpen from '@lucide/svelte/icons/book-open';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { backend } from '../backend';
  import type { KnowledgeEntry, KnowledgeHit } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Empty from '../design/Empty.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Filter from '../design/Filter.svelte';
  import Notice from '../design/Notice.svelte';
  import Pending from '../design/Pending.svelte';
  import SearchField from '../design/SearchField.svelte';
  import VirtualList from '../design/VirtualList.svelte';
  import { choicesOf } from '../library/filters';
  import { concerns, type ChangeFilter } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { settled } from '../live/settled.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { count } from '../text/units';
  import ChunkRow from './ChunkRow.svelte';
  import { foldersOf, passes } from './filters';

  interface Props {
    collection: string;
    stale: boolean;
    reindexing: boolean;
    onreindex: () => void;
  }

  let { collection, stale, reindexing, onreindex }: Props = $props();

  const HITS = 20;
  let search = $state('');
  let type = $state('');
  let tag = $state('');
  let folder = $state('');

  const on: ChangeFilter = (change) => concerns(change, 'knowledge', collection) || change.kind === 'settings';
  const filter = $derived({ type: type || undefined, tag: tag || undefined, source_path: folder || undefined });
  const paused = settled(() => search.trim());
  const entries = liveQuery(() => backend.call('knowledge_entries', { collection }), { on, restMs: 500 });
  const hits = liveQuery(
    async () =>
      paused.text ? backend.call('search_knowledge', { collection, query: paused.text, filter, limit: HITS }) : null,
    { on, restMs: 500 },
  );

  const all = $derived(entries.value ?? []);
  // A change in the length of a server's vectors shows only when they are used.
  const needsReindex = $derived(stale || hits.failure?.code === 'STALE');
  const searching = $derived(paused.text !== '' && !needsReindex);
  const source = $derived(searching ? hits : entries);
  const rows: (KnowledgeEntry | KnowledgeHit)[] | null | undefined = $derived(
    searching ? hits.value : entries.value?.filter((entry) => passes(entry, filter)),
  );

  function remove({ entry, source_path, content }: KnowledgeEntry | KnowledgeHit) {
    const from = collection;
    ask({
      title: 'Delete this entry?',
      body: `All of its chunks leave ${from}.${source_path ? ' Its file is not touched.' : ' It cannot be brought back.'}`,
      quote: source_path ?? content.slice(0, 200),
      action: 'Delete',
      submit: () => backend.call('delete_knowledge', { collection: from, entry }),
    });
  }
</script>

<div class="bar tools">
  <SearchField label="Search this collection" bind:value={search} />
  <Filter label="Type" bind:value={type} options={choicesOf(all.map((entry) => entry.type))} />
  <Filter label="Tag" bind:value={tag} options={choicesOf(all.flatMap((entry) => entry.tags))} />
  <Filter
    label="Folder"
    bind:value={folder}
    options={choicesOf(all.flatMap((entry) => foldersOf(entry.source_path)))}
  />
  <span class="spoken" role="status">
    {#if rows}{searching ? count(rows.length, 'chunk') : count(rows.length, 'entry', 'entries')}{/if}
  </span>
</div>
{#if needsReindex}
  <div class="strip">
    <Notice tone="warn">
      <b>The search model has changed.</b> Nothing is lost, but this collection cannot be searched or added to until it
      is reindexed.
      {#snippet actions()}<Button compact busy={reindexing} onclick={onreindex}>Reindex</Button>{/snippet}
    </Notice>
  </div>
{/if}
{#if source.failure}
  <div class="padded">
    <FailureNotice failure={source.failure} retry={source.refresh} settings={searching ? 'search' : 'knowledge'} />
  </div>
{:else if !rows}
  <Pending label={searching ? 'Searching…' : undefined} />
{:else if rows.length}
  {#key searching && paused.text}
    <VirtualList
      items={rows}
      key={({ entry, position }) => `${entry} ${position}`}
      rowHeight={84}
      aria-label={searching ? 'Found' : 'Entries'}
    >
      {#snippet row(chunk)}<ChunkRow
          {chunk}
          read={() => backend.call('knowledge_text', { collection, entry: chunk.entry })}
          ondelete={() => remove(chunk)}
        />{/snippet}
    </VirtualList>
  {/key}
{:else if !all.length}
  <Empty icon={BookOpen} title="This collection is empty">Add a text or some files to it.</Empty>
{:else}
  <Empty icon={SearchX} title="Nothing matches">
    Try other words or fewer filters.
    {#snippet actions()}<Button onclick={() => (search = type = tag = folder = '')}>Show all entries</Button>{/snippet}
  </Empty>
{/if}
