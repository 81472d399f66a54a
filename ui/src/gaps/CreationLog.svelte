<!-- The gaps that a tool was proposed for, and how that went. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Hammer from '@lucide/svelte/icons/hammer';
  import { backend } from '../backend';
  import type { Creation, CreationLog, Source } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Empty from '../design/Empty.svelte';
  import Figures from '../design/Figures.svelte';
  import { step } from '../design/step';
  import VirtualList from '../design/VirtualList.svelte';
  import { STANDINGS } from '../review/states';
  import { listMotions, offer } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { toast } from '../shell/toasts.svelte';
  import Text from '../text/Text.svelte';
  import { digits, duration, percent, words } from '../text/units';
  import { GAP_TYPES } from './kinds';

  let { log }: { log: CreationLog } = $props();

  const SOURCES: Record<Source, string> = {
    spec: 'Its author',
    folder: 'A folder',
    watcher: 'A folder',
    pack: 'A pack',
    reviewer: 'A reviewer',
    merge: 'A merge',
    template: 'A template',
    model: 'The model',
    import: 'An import',
    context: 'A context.yaml',
    upstream: 'An MCP server',
    team: 'The team',
  };
  let current = $state<number | null>(null);

  const byType = $derived(Object.entries(log.by_gap_type).sort((a, b) => b[1] - a[1]));
  const waited = ({ gap_at, live_at }: Creation) => duration(live_at === null ? null : (live_at - gap_at) / 1000);

  function move(by: number) {
    const at = log.creations.findIndex(({ proposal }) => proposal === current);
    current = step(log.creations, at, by)?.proposal ?? null;
  }

  async function save() {
    const place = await backend.saveText('toolcrib-creation-log.json', `${JSON.stringify(log, null, 2)}\n`);
    if (place) toast(`Exported the creation log to ${place}`);
  }

  offer(() => [
    ...listMotions(move),
    current !== null && {
      id: 'open',
      title: 'Open',
      key: 'Enter',
      motion: true,
      run: () => router.go(to.review(current)),
    },
    { id: 'export', title: 'Export the creation log', icon: Download, run: save },
  ]);
</script>

{#if log.total}
  <div class="totals padded stack" role="group" aria-label="Totals">
    <Figures
      figures={[
        ['Proposed', digits(log.total), `${digits(log.live)} went live`],
        ['Complexity', log.average_complexity?.toFixed(1) ?? '–', 'On average, of 10'],
        ['Passed the checks', percent(log.validation_pass_rate), 'Of revisions with code'],
        ['Served at once', percent(log.hot_reload_success_rate), 'Of those approved'],
        ['From gap to live', duration(log.seconds_from_gap_to_live), 'The median'],
      ]}
    />
    <div class="row">
      <span class="caption">By kind of gap</span>
      {#each byType as [type, total] (type)}<span class="badge neutral">
          {words(type)} <b>{digits(total)}</b>
        </span>{/each}
      <span class="grow"></span>
      <ActionButton compact icon={Download} action={save}>Export</ActionButton>
    </div>
  </div>
  <div class="column-heads columns">
    <span>Tool</span><span>State</span><span>Gap</span><span>Written by</span>
    <span class="number">Complexity</span><span class="number">Passed</span><span class="number">To live</span>
  </div>
  <VirtualList items={log.creations} key={({ proposal }) => proposal} rowHeight={52} {current} aria-label="Creations">
    {#snippet row(creation)}
      {const { title, tone } = $derived(STANDINGS[creation.state])}
      <div class={['entry columns', { current: creation.proposal === current }]} role="listitem">
        <div>
          <div class="row">
            <a class="cover truncate" href={to.review(creation.proposal)}><b>{creation.tool}</b></a>
          </div>
          <p class="truncate muted small"><Text of={creation.request.slice(0, 200)} /></p>
        </div>
        <span>
          {#if creation.reloaded === false}
            <span class="badge bad">Did not load</span>
          {:else}
            <span class="badge {tone}">{title}</span>
          {/if}
        </span>
        <span class="soft small">{creation.gap_type ? GAP_TYPES[creation.gap_type].title : '–'}</span>
        <span class="soft small">{creation.attempts ? SOURCES[creation.source] : 'Nobody yet'}</span>
        <span class="number soft small figure"><span class="spoken">Complexity:</span>{creation.complexity}</span>
        <span class="number soft small figure">
          <span class="spoken">Passed:</span>{creation.attempts
            ? `${creation.attempts_passed} of ${creation.attempts}`
            : '–'}
        </span>
        <span class="number soft small figure"><span class="spoken">To live:</span>{waited(creation)}</span>
      </div>
    {/snippet}
  </VirtualList>
{:else}
  <Empty icon={Hammer} title="No tool has been made for a gap yet">
    Each proposal that answers an unmet request is followed here, from the first request until it is live.
    {#snippet actions()}<a class="button" href={to.gaps()}>Show the unmet requests</a>{/snippet}
  </Empty>
{/if}

<style>
  .totals {
    --gap: 10px;
    flex: none;
    padding-bottom: 10px;
    border-bottom: 1px solid var(--line);
  }

  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 130px 84px 84px 72px 60px 84px;
    align-items: center;
    gap: 12px;
    padding: 0 20px;
  }

  .entry {
    height: 52px;
  }

  .number {
    text-align: right;
  }
</style>
