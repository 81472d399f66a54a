<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import Braces from '@lucide/svelte/icons/braces';
  import FolderInput from '@lucide/svelte/icons/folder-input';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import FolderOutput from '@lucide/svelte/icons/folder-output';
  import Globe from '@lucide/svelte/icons/globe';
  import Import from '@lucide/svelte/icons/import';
  import Info from '@lucide/svelte/icons/info';
  import LibraryBig from '@lucide/svelte/icons/library-big';
  import Package from '@lucide/svelte/icons/package';
  import Plus from '@lucide/svelte/icons/plus';
  import Power from '@lucide/svelte/icons/power';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { backend } from '../backend';
  import type { ToolSummary } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Empty from '../design/Empty.svelte';
  import Filter from '../design/Filter.svelte';
  import Menu from '../design/Menu.svelte';
  import Pending from '../design/Pending.svelte';
  import SearchField from '../design/SearchField.svelte';
  import { step } from '../design/step';
  import VirtualList from '../design/VirtualList.svelte';
  import { KINDS } from '../permissions/entries';
  import { listMotions, offer, runById } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import Message from '../text/Message.svelte';
  import { count, digits } from '../text/units';
  import { setEnabled } from '../tool/actions';
  import { liveCatalog } from './catalog';
  import { choicesOf, NO_FILTERS, ORDERS, passes } from './filters';
  import { exportTool, OPEN_FOLDER, openFolder, writeCatalogue } from './folders';
  import { liveRelated } from './related.svelte';
  import { RUNTIMES } from './runtimes';
  import { relatedTools, searchTools } from './search';
  import ToolRow from './ToolRow.svelte';
  import { view } from './view.svelte';

  const FIGURES = [
    ['calls', 'Calls'],
    ['success', 'Success'],
    ['p95', 'p95'],
    ['used', 'Last used'],
  ] as const;
  const PERMISSIONS = Object.entries(KINDS).map(([kind, { noun }]) => [kind, noun] as const);
  const COMMANDS = [{ id: 'catalogue', title: 'Write the library as web pages', icon: Globe, run: writeCatalogue }];
  // The whole window offers these.
  const ALSO_IN_MENU = [
    { id: 'propose-folder', title: 'Propose a folder', icon: FolderInput },
    { id: 'definitions', title: 'Show the definitions', icon: Braces },
  ].map((command) => ({ ...command, run: () => runById(command.id) }));

  const catalog = liveCatalog();
  const search = liveRelated();
  let list = $state<VirtualList<ToolSummary>>();

  const tools = $derived(catalog.value ?? []);
  const allowed = $derived.by(() => {
    const filters = { ...view.filters };
    return tools.filter((tool) => passes(tool, filters));
  });
  const byWords = $derived.by(() => {
    const filters = { ...view.filters };
    return searchTools(tools, view.search).filter((tool) => passes(tool, filters));
  });
  const hits = $derived(search.answer?.tools ?? []);
  const related = $derived(hits.length ? relatedTools(hits, allowed, byWords) : []);
  const note = $derived(search.failure?.message ?? search.answer?.note);
  const rows = $derived.by(() => {
    const found = [...byWords, ...related];
    return view.order ? found.sort(ORDERS[view.order]) : found;
  });
  const index = $derived.by(() => {
    const { current } = view;
    return rows.findIndex((tool) => tool.name === current);
  });

  const question = $derived(JSON.stringify([view.search, view.filters, view.order]));
  let asked: string | undefined;
  $effect(() => {
    if (asked !== undefined && asked !== question) {
      view.current = null;
      list?.toTop();
    }
    asked = question;
  });

  const move = (by: number) => (view.current = step(rows, index, by)?.name ?? null);

  function open() {
    const tool = rows[Math.max(0, index)];
    if (tool) router.go(to.tool(tool.name));
  }

  async function switchTool(name: string, wanted: boolean) {
    const { enabled } = await setEnabled(name, wanted);
    // A large catalog takes a moment to follow.
    catalog.amend((all) => all.map((tool) => (tool.name === name ? { ...tool, enabled } : tool)));
  }

  offer(() => {
    const { name, enabled } = rows[index] ?? {};
    const always = [
      ...listMotions(move),
      { id: 'open', title: 'Open', key: 'Enter', motion: true, run: open },
      ...COMMANDS,
    ];
    if (!name) return always;
    return [
      ...always,
      {
        id: 'enable',
        title: `${enabled ? 'Disable' : 'Enable'} ${name}`,
        icon: Power,
        run: () => switchTool(name, !enabled),
      },
      { id: 'export', title: `Export ${name}`, icon: FolderOutput, run: () => exportTool(name) },
      {
        id: 'folder',
        title: OPEN_FOLDER,
        icon: FolderOpen,
        run: async () => openFolder((await backend.call('tool', { name })).folder),
      },
    ];
  });
</script>

<div class="pane library">
  <div class="bar">
    <h1>Library</h1>
    <span class="grow muted figure" role="status">
      {#if catalog.value}
        {rows.length < tools.length ? `${digits(rows.length)} of ` : ''}{count(tools.length, 'tool')}
      {/if}
    </span>
    <Button icon={Package} onclick={() => runById('packs')}>Packs</Button>
    <Button icon={Import} onclick={() => runById('import')}>Import</Button>
    <Button kind="primary" icon={Plus} onclick={() => runById('new-tool')}>New tool</Button>
    <Menu label="More actions" commands={[...ALSO_IN_MENU, ...COMMANDS]} />
  </div>
  <div class="bar tools">
    <SearchField label="Search by name or task" bind:value={view.search} onstep={move} onenter={open} />
    <Filter label="Tag" bind:value={view.filters.tag} options={choicesOf(tools.flatMap((tool) => tool.tags))} />
    <Filter
      label="Category"
      bind:value={view.filters.category}
      options={choicesOf(tools.map((tool) => tool.category))}
    />
    <Filter
      label="Runtime"
      bind:value={view.filters.runtime}
      options={[...Object.entries(RUNTIMES), ['none', 'Instructions only']]}
    />
    <Filter label="Permission" bind:value={view.filters.permission} options={[['none', 'None'], ...PERMISSIONS]} />
    <Filter
      label="State"
      bind:value={view.filters.state}
      options={[
        ['enabled', 'Enabled'],
        ['disabled', 'Disabled'],
      ]}
    />
  </div>

  {#if !catalog.value}
    <Pending failure={catalog.failure} retry={catalog.refresh} />
  {:else if !tools.length}
    <Empty icon={LibraryBig} title="The library is empty">
      A tool appears here once you approve it. The starter pack has some to begin with.
      {#snippet actions()}<Button kind="primary" onclick={() => runById('packs')}>Install a pack</Button><Button
          onclick={() => runById('import')}
        >
          Import your skills
        </Button>{/snippet}
    </Empty>
  {:else if !rows.length && search.waiting}
    <Pending label="Searching…" />
  {:else if !rows.length}
    <Empty icon={SearchX} title="No tool matches">
      Try other words or fewer filters. If the tool is missing, it can be made.
      {#snippet actions()}
        <Button onclick={() => Object.assign(view, { search: '', filters: { ...NO_FILTERS } })}>Show all tools</Button>
        {#if view.search.trim()}<a class="button" href={to.askGap(view.search.trim())}>Is it missing?</a>{/if}
      {/snippet}
    </Empty>
  {:else}
    <div class="column-heads columns">
      <span>Tool</span><span>Runtime</span><span>Permissions</span>
      {#each FIGURES as [order, title] (order)}
        <button
          type="button"
          class="row"
          aria-label="Sort by {title}"
          aria-pressed={view.order === order}
          onclick={() => (view.order = view.order === order ? null : order)}
        >
          {#if view.order === order}<ArrowDown />{/if}{title}
        </button>
      {/each}
      <span class="last">On</span>
    </div>
    <VirtualList
      bind:this={list}
      items={rows}
      key={(tool) => tool.name}
      rowHeight={52}
      current={view.current}
      aria-label="Tools"
    >
      {#snippet row(tool)}
        <ToolRow
          {tool}
          matchedBy={related.includes(tool) ? hits.find(({ name }) => name === tool.name)?.matched_by : undefined}
          current={tool.name === view.current}
          onopen={() => (view.current = tool.name)}
          onswitch={(enabled) => switchTool(tool.name, enabled)}
        />
      {/snippet}
    </VirtualList>
  {/if}
  {#if note}
    <div class="footnote row">
      <Info />
      <p class="grow wrap" role="status"><Message of={note} /></p>
      <a class="button compact" href={to.settings('search')}>Search settings</a>
    </div>
  {/if}
</div>

<style>
  .library :global(.columns) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 104px clamp(110px, 13vw, 220px) 56px 68px 62px 80px 40px;
    align-items: center;
    gap: 12px;
    padding: 0 20px;
  }

  .column-heads button {
    justify-content: flex-end;
    gap: 2px;
    white-space: nowrap;
  }

  .column-heads button:is(:hover, [aria-pressed='true']) {
    color: var(--text);
  }

  .last {
    text-align: right;
  }
</style>
