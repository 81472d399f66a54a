<!-- The answer to "is a tool missing?". -->
<script lang="ts">
  import Hammer from '@lucide/svelte/icons/hammer';
  import { backend } from '../backend';
  import type { GapReport } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import Notice from '../design/Notice.svelte';
  import Status from '../design/Status.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { offer } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import { percent } from '../text/units';
  import Report from './Report.svelte';
  import { restoreGap } from './restore';

  let { request, report, oncreate }: { request: string; report: GapReport; oncreate: () => void } = $props();

  const recorded = liveQuery(() => backend.call('gap_of', { request }), { on: anyOf('gap') });
  const dismissed = $derived(report.gap_detected && recorded.value?.dismissed ? recorded.value : null);
  const unsure = $derived(report.verdict === 'unsure');
  const title = $derived(
    report.gap_detected
      ? `A tool is ${unsure ? 'probably ' : ''}missing`
      : `The library ${unsure ? 'may have' : 'has'} a tool for this`,
  );
  const best = $derived(report.close_matches[0]);

  offer(() => [
    report.gap_detected && { id: 'create', title: 'Create the tool', icon: Hammer, key: 'c', run: oncreate },
  ]);
</script>

<div class="bar">
  <Status
    of={unsure ? 'info' : report.gap_detected ? 'warning' : 'passed'}
    label={unsure ? 'unsure' : report.gap_detected ? 'gap' : 'no gap'}
  />
  <h2 class="grow truncate">{title}</h2>
  {#if report.gap_detected}
    <Button kind="primary" key="c" onclick={oncreate}>Create the tool</Button>
  {:else}
    <Button onclick={oncreate}>Create another</Button>
    {#if best}<a class="button primary" href={to.tool(best.name)}>Open it</a>{/if}
  {/if}
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="scroller" tabindex="0" role="group" aria-label="Answer">
  <div class="padded stack reading">
    <div>
      <p class="headline wrap">“<Clipped of={request} />”</p>
      <p class="muted small">
        {report.gap_detected
          ? 'It is recorded as a gap.'
          : `${unsure ? 'Probably no' : 'No'} gap, with a confidence of ${percent(report.confidence)}.`}
      </p>
    </div>
    {#if dismissed}
      <Notice tone="neutral">
        That gap was dismissed, so it is not on the list.
        {#snippet actions()}<ActionButton compact action={() => restoreGap(dismissed.id)}>
            Restore
          </ActionButton>{/snippet}
      </Notice>
    {/if}
    <Report {report} />
  </div>
</div>
