<script lang="ts">
  import ArrowDownWideNarrow from '@lucide/svelte/icons/arrow-down-wide-narrow';
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import SquareCheck from '@lucide/svelte/icons/square-check';
  import X from '@lucide/svelte/icons/x';
  import type { ProposalSummary } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Menu from '../design/Menu.svelte';
  import Pending from '../design/Pending.svelte';
  import SearchField from '../design/SearchField.svelte';
  import { step } from '../design/step';
  import Tabs from '../design/Tabs.svelte';
  import VirtualList from '../design/VirtualList.svelte';
  import { listMotions, offer, present } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { explain } from '../shell/toasts.svelte';
  import { digits } from '../text/units';
  import BatchDialog from './BatchDialog.svelte';
  import { nothingToFlag, ORDERS } from './flags';
  import type { Queue } from './queue.svelte';
  import QueueRow from './QueueRow.svelte';
  import { batchable } from './states';

  let { queue, id }: { queue: Queue; id: number | null } = $props();

  const NOTHING = {
    waiting: 'Nothing waits for you.',
    returned: 'Proposals that failed or were sent back, and accepted ideas, wait here for their authors.',
    decided: 'Nothing has been approved or rejected yet.',
  };
  let batch = $state.raw<ProposalSummary[] | null>(null);

  const index = $derived(queue.rows.findIndex((row) => row.id === id));
  const clean = $derived(queue.rows.filter((row) => queue.canTick(row) && nothingToFlag(row)));
  const groups = $derived([
    { id: 'waiting', title: 'Waiting', count: queue.count('waiting') },
    { id: 'returned', title: 'Returned', count: queue.count('returned') },
    { id: 'decided', title: 'Decided' },
  ] as const);

  const select = (row: ProposalSummary | undefined) => row && router.replace(to.review(row.id));
  const move = (by: number) => select(step(queue.rows, index, by));

  function tickCurrent() {
    const row = queue.rows[index];
    if (row && queue.canTick(row)) queue.tick(row);
    else if (row && batchable(row)) explain('A newer revision has arrived. Read it before you tick it.');
    else explain('Only a waiting tool with no permissions can be approved in a batch.');
  }

  const listed = $derived(
    present([
      clean.length > 0 && {
        id: 'tick-clean',
        title: `Tick the ${digits(clean.length)} with nothing to flag`,
        icon: ListChecks,
        key: 'X',
        decides: true,
        run: () => clean.forEach((row) => queue.tick(row, true)),
      },
      ...(Object.keys(ORDERS) as Queue['order'][]).map(
        (order) =>
          order !== queue.order && {
            id: `order:${order}`,
            title: `Sort by ${order}`,
            icon: ArrowDownWideNarrow,
            run: () => (queue.order = order),
          },
      ),
    ]),
  );

  offer(() => [
    ...listMotions(move),
    ...listed,
    index >= 0 && {
      id: 'tick',
      title: 'Tick for a batch',
      icon: SquareCheck,
      key: 'x',
      decides: true,
      run: tickCurrent,
    },
    queue.ticked.length > 0 && {
      id: 'approve-ticked',
      title: 'Approve the ticked',
      icon: CheckCheck,
      key: 'A',
      decides: true,
      run: () => (batch = queue.ticked),
    },
  ]);
</script>

<section class="pane" aria-label="Queue">
  <div class="bar">
    <h1 class="spoken">Review</h1>
    <SearchField
      label="Search proposals"
      bind:value={queue.search}
      onstep={move}
      onenter={() => index < 0 && move(0)}
    />
    <Menu label="Queue options" commands={listed} />
  </div>
  <div class="bar groups">
    <Tabs
      label="Proposals"
      look="pills"
      tabs={groups}
      selected={queue.group}
      onselect={(group) => router.replace(to.queue(group))}
    />
  </div>
  {#if !queue.loaded}
    <Pending failure={queue.failure} retry={queue.refresh} />
  {:else if queue.rows.length}
    <VirtualList items={queue.rows} key={(row) => row.id} rowHeight={78} current={id} aria-label="Proposals">
      {#snippet row(row)}
        <QueueRow
          {row}
          current={row.id === id}
          tickable={queue.canTick(row)}
          ticked={queue.isTicked(row)}
          ontick={() => queue.tick(row)}
        />
      {/snippet}
    </VirtualList>
  {:else}
    <p class="padded muted">{queue.search ? 'No proposal here matches.' : NOTHING[queue.group]}</p>
  {/if}
  {#if queue.ticked.length}
    <div class="bar batch">
      <b class="grow">{digits(queue.ticked.length)} ticked</b>
      <Button kind="primary" onclick={() => (batch = queue.ticked)}>Approve them</Button>
      <Button kind="quiet" icon={X} label="Untick all" onclick={() => queue.clearTicks()} />
    </div>
  {/if}
</section>

{#if batch}<BatchDialog rows={batch} {queue} onclose={() => (batch = null)} />{/if}

<style>
  .groups {
    height: 38px;
  }

  .batch {
    margin-top: auto;
    border-top: 1px solid var(--line);
    border-bottom: 0;
    background: var(--sunken);
  }
</style>
