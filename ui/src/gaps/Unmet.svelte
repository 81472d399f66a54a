<!-- The gaps beside the one that is chosen, or beside the answer to a question. -->
<script lang="ts">
  import Puzzle from '@lucide/svelte/icons/puzzle';
  import { backend } from '../backend';
  import type { Gap, GapReport } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Empty from '../design/Empty.svelte';
  import SearchField from '../design/SearchField.svelte';
  import { step } from '../design/step';
  import VirtualList from '../design/VirtualList.svelte';
  import { listMotions, offer, runById } from '../shell/commands.svelte';
  import { actionHistory } from '../shell/history.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { matcher } from '../text/matcher';
  import CreateDialog from './CreateDialog.svelte';
  import GapAnswer from './GapAnswer.svelte';
  import GapDetail from './GapDetail.svelte';
  import GapRow from './GapRow.svelte';
  import { restoreGap } from './restore';

  interface Judged {
    request: string;
    report: GapReport;
  }

  let { gaps, id, answer }: { gaps: Gap[]; id: number | null; answer: Judged | null } = $props();

  let search = $state('');
  let creating = $state.raw<Judged | null>(null);

  const rows = $derived.by(() => {
    const matches = matcher(search);
    return gaps.filter(({ requests, askers }) => matches([...requests, ...askers].join(' ')));
  });
  const gap = $derived(answer ? undefined : (rows.find((row) => row.id === id) ?? rows[0]));
  const index = $derived(gap ? rows.indexOf(gap) : -1);

  const select = (row: Gap | undefined) => row && router.replace(to.gaps(row.id));
  const move = (by: number) => select(step(rows, index, by));

  // The order is live, so the first row is named in the address: a key must act on the gap that was being read.
  $effect(() => {
    if (id === null) select(gap);
  });

  async function dismiss({ id, requests }: Gap) {
    const next = rows[index + 1] ?? rows[index - 1];
    await backend.call('dismiss_gap', { id, dismissed: true });
    select(next);
    const action = {
      name: 'dismissing a gap',
      preview: () => `“${requests[0]}” returns to the list.`,
      undo: () => restoreGap(id),
    };
    actionHistory.record(action, 'Dismissed. Requests like it stay off the list');
  }

  offer(() => listMotions(move));
</script>

{#if gaps.length || answer}
  <div class="split">
    <section class="pane" aria-label="Unmet requests">
      <div class="bar"><SearchField label="Search gaps" bind:value={search} onstep={move} /></div>
      {#if rows.length}
        <VirtualList items={rows} key={(row) => row.id} rowHeight={60} current={gap?.id} aria-label="Gaps">
          {#snippet row(row)}<GapRow gap={row} current={row.id === gap?.id} />{/snippet}
        </VirtualList>
      {:else}
        <p class="padded muted">{gaps.length ? 'No gap matches.' : 'No request is unmet.'}</p>
      {/if}
    </section>
    <section class="pane" aria-label="Gap">
      {#if answer}
        <GapAnswer {...answer} oncreate={() => (creating = answer)} />
      {:else if gap}
        {#key gap.id}
          <GapDetail
            {gap}
            oncreate={() => (creating = { request: gap.requests[0] ?? '', report: gap.report })}
            dismiss={() => dismiss(gap)}
          />
        {/key}
      {:else}
        <Empty icon={Puzzle} title="No gap to show">Search for something else.</Empty>
      {/if}
    </section>
  </div>
{:else}
  <Empty icon={Puzzle} title="No request is unmet">
    When an agent asks for something that no tool does, or calls a tool that is not there, it is listed here.
    {#snippet actions()}<Button onclick={() => runById('ask')}>Ask about a task</Button>{/snippet}
  </Empty>
{/if}
{#if creating}<CreateDialog {...creating} onclose={() => (creating = null)} />{/if}

<style>
  .split {
    min-height: 0;
  }

  .split > .pane:first-child .bar {
    padding-left: 20px;
  }
</style>
