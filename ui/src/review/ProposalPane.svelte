<!-- One proposal, kept current. It can be fetched and laid out unseen, so that moving to it only has to draw it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Pending from '../design/Pending.svelte';
  import { offer } from '../shell/commands.svelte';
  import { actionHistory } from '../shell/history.svelte';
  import { undoCommand } from '../shell/undo';
  import Proposal from './Proposal.svelte';
  import { reveal, type Queue } from './queue.svelte';
  import { liveReview } from './shown.svelte';
  import { decisionOn } from './undo';

  interface Props {
    id: number;
    queue: Queue;
    visible: boolean;
    /** The address names it. One that is not selected stays visible until the next has loaded. */
    selected: boolean;
    /** It is selected, and has something to show. */
    onready: () => void;
  }

  let { id, queue, visible, selected, onready }: Props = $props();

  const shown = liveReview(
    untrack(() => id),
    () => visible,
  );
  const review = $derived(shown.view?.review);
  const loaded = $derived(!!review);
  const active = $derived(visible && selected);

  $effect.pre(() => {
    if (selected && (loaded || shown.failure)) untrack(onready);
  });

  $effect.pre(() => {
    if (visible) queue.onScreen = review;
  });

  // A link may lead to a proposal of another group.
  $effect(() => {
    if (!active || !loaded) return;
    untrack(() => {
      if (review && !queue.rows.some((row) => row.id === id)) reveal(review);
    });
  });

  // With nothing in the history, undo means the decision of the proposal on the screen.
  offer(() => (active && review?.can_undo && !actionHistory.last ? [undoCommand(decisionOn(review))] : []));
</script>

<section class={['pane', { unseen: !visible }]} aria-label={visible ? 'Proposal' : undefined}>
  {#if shown.failure && (!review || shown.failure.code === 'NOT_FOUND')}
    <Pending failure={shown.failure} retry={shown.refresh} />
  {:else if shown.view}
    {#key shown.view.review.digest}<Proposal {...shown.view} {queue} {shown} {active} />{/key}
  {/if}
</section>

<style>
  section {
    position: absolute;
    inset: 0;
  }

  .unseen {
    visibility: hidden;
  }
</style>
