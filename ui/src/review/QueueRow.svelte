<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import type { ProposalSummary } from '../backend/types';
  import Spinner from '../design/Spinner.svelte';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import { hasUnsentWork } from './drafts.svelte';
  import FlagBadge from './FlagBadge.svelte';
  import { nothingToFlag, tonedFlags } from './flags';
  import PriorityMark from './PriorityMark.svelte';
  import { standingOf } from './states';

  interface Props {
    row: ProposalSummary;
    current: boolean;
    tickable: boolean;
    ticked: boolean;
    ontick: () => void;
  }

  let { row, current, tickable, ticked, ontick }: Props = $props();
  const flags = $derived(tonedFlags(row));
  const state = $derived(standingOf(row));
</script>

<div class={['entry', { current, ticked, tickable }]} role="listitem">
  <span class="lead">
    <PriorityMark priority={row.priority} />
    {#if tickable}
      <input type="checkbox" tabindex="-1" aria-label="Tick {row.tool}" checked={ticked} onchange={ontick} />
    {/if}
  </span>
  <div class="grow">
    <div class="row">
      <a class="cover truncate" href={to.review(row.id)} aria-current={current} tabindex={current ? 0 : -1}>
        <b>{row.tool}</b>
      </a>
      <span class="grow muted small">{row.new_tool ? '' : 'update'}</span>
      {#if hasUnsentWork(row)}<PencilLine class="muted" role="img" aria-label="Has your draft" />{/if}
      <span class="muted small"><Ago at={row.updated_at} short /></span>
    </div>
    <p class="truncate muted small"><Text of={row.description.slice(0, 120)} /></p>
    <div class="row marks">
      {#if nothingToFlag(row)}
        <span class="badge good"><Check />Nothing to flag</span>
      {:else if row.state !== 'pending'}
        <span class="badge {state.tone}">
          {#if row.state === 'checking'}<Spinner />{/if}{state.title}
        </span>
      {:else if flags[0]}
        <FlagBadge flag={flags[0]} />
        {#if flags.length > 1}
          <span class="badge warn" title={flags.map((flag) => flag.text).join(', ')}>+{flags.length - 1}</span>
        {/if}
      {/if}
      <span class="grow truncate muted small agent"><Text of={actorName(row.agent)} /></span>
    </div>
  </div>
</div>

<style>
  .entry {
    display: flex;
    gap: 9px;
    height: 78px;
    padding: 8px 12px 0 14px;
  }

  .lead {
    display: grid;
    flex: none;
    place-items: center;
    width: 14px;
    height: 20px;
  }

  .lead > :global(*) {
    grid-area: 1 / 1;
  }

  input {
    z-index: 1;
    opacity: 0;
  }

  :is(.entry:hover, .ticked) input {
    opacity: 1;
  }

  :is(.tickable:hover, .ticked) .lead > :global(svg) {
    visibility: hidden;
  }

  .row > .grow.small:not(.agent) {
    min-width: fit-content;
  }

  .marks {
    gap: 4px;
    margin-top: 3px;
  }

  .agent {
    text-align: right;
  }
</style>
