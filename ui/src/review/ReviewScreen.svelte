<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import Inbox from '@lucide/svelte/icons/inbox';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { untrack } from 'svelte';
  import Button from '../design/Button.svelte';
  import Empty from '../design/Empty.svelte';
  import Pending from '../design/Pending.svelte';
  import { offer } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { lastDecision, undo } from './decisions';
  import Proposal from './Proposal.svelte';
  import { Queue } from './queue.svelte';
  import QueuePane from './QueuePane.svelte';
  import { liveReview } from './shown.svelte';

  let { id }: { id: number | null } = $props();

  const queue = new Queue();
  const shown = liveReview(() => id);
  const review = $derived(shown.view?.review);
  const shownId = $derived(review?.id);

  $effect.pre(() => {
    const [first] = queue.rows;
    if (id === null && first) router.replace(to.review(first.id));
  });

  $effect.pre(() => {
    queue.onScreen = review;
  });

  // A link may lead to a proposal of another group.
  $effect(() => {
    if (shownId !== id) return;
    untrack(() => {
      if (review && !queue.rows.some((row) => row.id === id)) queue.reveal(review);
    });
  });

  offer(() => {
    const last = review?.id === id && review.can_undo ? id : lastDecision();
    return [
      last !== undefined && {
        id: 'undo',
        title: 'Undo the last decision',
        icon: Undo2,
        key: 'u',
        decides: true,
        run: () => undo(queue, last),
      },
    ];
  });
</script>

<div class="split">
  <QueuePane {queue} {id} />
  <section class="pane" aria-label="Proposal">
    <p class="spoken" aria-live="polite">{review?.tool}</p>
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
    {:else if shown.failure && (shownId !== id || shown.failure.code === 'NOT_FOUND')}
      <Pending failure={shown.failure} retry={shown.refresh} />
    {:else if shown.view}
      {#key `${shown.view.review.id} ${shown.view.review.digest}`}
        <Proposal {...shown.view} {queue} {shown} leaving={shownId !== id} />
      {/key}
    {:else}
      <Pending />
    {/if}
  </section>
</div>
