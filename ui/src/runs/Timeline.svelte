<!-- What happened in a run, in order. -->
<script lang="ts">
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
  import Terminal from '@lucide/svelte/icons/terminal';
  import TrendingUp from '@lucide/svelte/icons/trending-up';
  import type { TimedEvent } from '../backend/types';
  import InlineList from '../design/InlineList.svelte';
  import Status from '../design/Status.svelte';
  import CheckLine from '../evidence/CheckLine.svelte';
  import TestLine from '../evidence/TestLine.svelte';
  import AccessLine from '../permissions/AccessLine.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { count, duration, percent, words } from '../text/units';

  let { events, underWay }: { events: TimedEvent[]; underWay: boolean } = $props();

  /** A phase that holds nothing before its own verdict needs no heading. Effects have their own section. */
  function worthARow({ event }: TimedEvent, index: number) {
    const next = events[index + 1]?.event;
    return event.type === 'phase' ? next?.type !== 'check' : event.type !== 'memory' && event.type !== 'effect';
  }

  const omitted = (counts: { accesses: number; events: number }) =>
    [
      counts.accesses && count(counts.accesses, 'access', 'accesses'),
      counts.events && count(counts.events, 'other step'),
    ]
      .filter(Boolean)
      .join(' and ');
  const steps = $derived(events.filter(worthARow));
</script>

{#if steps.length || underWay}
  <div role="group" aria-label="Timeline">
    <h3>Timeline</h3>
    <InlineList items={steps} key={(_, index) => index} rowHeight={28}>
      {#snippet row({ at, event })}
        <div class="step">
          <span class="at muted figure">{duration(at)}</span>
          <div class="grow">
            {#if event.type === 'phase'}
              <span class="caption">{words(event.name)}</span>
            {:else if event.type === 'check'}
              <CheckLine check={event.check} />
            {:else if event.type === 'test'}
              <TestLine test={event.test} />
            {:else if event.type === 'access'}
              <AccessLine access={event.access} />
            {:else if event.type === 'output'}
              <div class="row top">
                <Terminal class="muted" />
                <pre class="grow soft"><Clipped of={event.text.trimEnd()} at={2000} lines={20} /></pre>
              </div>
            {:else if event.type === 'partial'}
              <div class="row top">
                <CornerDownRight class="muted" role="img" aria-label="Part of the result" />
                <pre class="grow"><Clipped of={event.text.trimEnd()} at={2000} lines={20} /></pre>
              </div>
            {:else if event.type === 'omitted'}
              <p class="row top soft"><Status of="info" />Past the limit, and not listed: {omitted(event)}.</p>
            {:else if event.type === 'warning'}
              <p class="row top"><Status of="warning" /><span class="wrap"><Clipped of={event.message} /></span></p>
            {:else if event.type === 'progress'}
              <p class="row top soft">
                <TrendingUp class="muted" />
                <span class="grow wrap"><Clipped of={event.message} /></span>
                {#if event.fraction !== null}<span class="muted small figure">{percent(event.fraction)}</span>{/if}
              </p>
            {/if}
          </div>
        </div>
      {/snippet}
    </InlineList>
    {#if underWay}
      <div class="step"><span class="at"></span><span class="muted">More appears here as it happens.</span></div>
    {/if}
  </div>
{/if}

<style>
  h3 {
    margin-bottom: 4px;
    padding-bottom: 6px;
    border-bottom: 1px solid var(--line);
  }

  .step {
    display: flex;
    gap: 14px;
    padding: 4px 0;
  }

  .at {
    flex: none;
    width: 52px;
    font-size: 11px;
    line-height: 20px;
    text-align: right;
  }

  pre {
    line-height: 20px;
  }
</style>
