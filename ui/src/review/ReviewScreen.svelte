<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import Inbox from '@lucide/svelte/icons/inbox';
  import Button from '../design/Button.svelte';
  import Empty from '../design/Empty.svelte';
  import Pending from '../design/Pending.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import ProposalPane from './ProposalPane.svelte';
  import { Queue } from './queue.svelte';
  import QueuePane from './QueuePane.svelte';
  import type { Group } from './states';

  let { id, list }: { id: number | null; list: Group } = $props();

  /** Long enough to draw a proposal before the work on the next one starts, and to skip it under a held key. */
  const PREPARE_AFTER_MS = 80;

  const queue = new Queue();
  let visible = $state<number | null>(null);
  /** The last move was up the list. */
  let backwards = $state(false);
  let prepared = $state<number | null>(null);

  const indexOf = (wanted: number | null) => queue.rows.findIndex((row) => row.id === wanted);
  const likelyNext = $derived.by(() => {
    const at = indexOf(visible);
    const [below, above] = [queue.rows[at + 1], queue.rows[at - 1]];
    return at < 0 ? null : ((backwards ? (above ?? below) : (below ?? above))?.id ?? null);
  });
  const panes = $derived(id === null ? [] : [...new Set([visible ?? id, id, prepared ?? id])]);

  function show(next: number) {
    backwards = indexOf(next) < indexOf(visible);
    visible = next;
  }

  $effect.pre(() => {
    if (id !== null) return;
    visible = null;
    queue.onScreen = undefined;
    queue.show(list);
    const [first] = queue.rows;
    if (first) router.replace(to.review(first.id));
  });

  $effect(() => {
    const wanted = likelyNext;
    const timer = setTimeout(() => (prepared = wanted), PREPARE_AFTER_MS);
    return () => clearTimeout(timer);
  });
</script>

<div class="split">
  <QueuePane {queue} {id} />
  <div class="pane proposals">
    <p class="spoken" aria-live="polite">{queue.onScreen?.tool}</p>
    {#if id === null}
      {#if !queue.loaded || queue.rows.length}
        <Pending />
      {:else if queue.group === 'waiting' && !queue.search}
        <Empty icon={CheckCheck} title="The queue is clear">
          A new proposal appears here as soon as an agent files it. Ask a connected agent for a tool that it lacks, or
          run <code>toolcrib propose</code>.
          {#snippet actions()}
            <Button onclick={() => router.go(to.library())}>Open the library</Button>
            <Button onclick={() => router.go(to.settings())}>Connect a client</Button>
          {/snippet}
        </Empty>
      {:else}
        <Empty icon={Inbox} title="No proposal to show">Look in another list, or search for something else.</Empty>
      {/if}
    {:else if visible === null}
      <Pending />
    {/if}
    {#each panes as own (own)}
      <ProposalPane id={own} {queue} visible={own === visible} selected={own === id} onready={() => show(own)} />
    {/each}
  </div>
</div>

<style>
  .proposals {
    position: relative;
  }
</style>
