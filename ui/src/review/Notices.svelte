<!-- What the reviewer must know before reading anything else. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import type { Review } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Notice from '../design/Notice.svelte';
  import { askInWords } from '../held/wording';
  import { sharedOverview } from '../shell/overview';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import Message from '../text/Message.svelte';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import Checking from './Checking.svelte';
  import { leaveErased, undo } from './decisions';
  import MissingSecrets from './MissingSecrets.svelte';
  import NoLongerLive from './NoLongerLive.svelte';
  import type { Queue } from './queue.svelte';
  import type { Shown } from './shown.svelte';
  import { ideaAccepted, isOpen, standingOf } from './states';
  import { writable, writingOf } from './writing.svelte';

  interface Props {
    review: Review;
    queue: Queue;
    shown: Shown;
    lastSeen: number | null;
    oncompare: (revision: number) => void;
  }

  let { review, queue, shown, lastSeen, oncompare }: Props = $props();

  // Fixed, because it is needed after an erased proposal has left the screen.
  const { tool } = untrack(() => review);
  const overview = sharedOverview();
  const writing = $derived(writingOf(review.id));
  const decision = $derived(review.feedback.findLast(({ kind }) => kind === review.state));

  async function merge() {
    shown.accept((await backend.call('recheck', { id: review.id })).digest);
  }
</script>

<FailureNotice failure={shown.failure} retry={shown.refresh} />
{#if writing && writable(review)}<FailureNotice failure={writing.failure} settings="model" />{/if}
{#if writing?.busy && writable(review)}
  <Notice tone="accent" busy>
    <b>The model is writing it:</b> examples first, then code, then repairs. That can take minutes, and you need not wait
    here.
  </Notice>
{:else if review.state === 'checking'}
  <Checking run={review.run} />
{:else if review.state === 'failed'}
  <Notice tone="bad"><b>It failed its checks,</b> and is back with its author.</Notice>
{:else if ideaAccepted(review)}
  <Notice tone="good"><b>The idea is accepted.</b> It comes back to the queue once its author sends the code.</Notice>
{:else if review.state === 'needs_code'}
  <Notice tone="accent">
    <b>An idea, with no code yet.</b> Accept it to ask its author for the code, or refuse it.
    {#snippet actions()}
      {#if overview.value?.has_model === false}
        <a class="button compact" href={to.settings('model')}>Set a model to write it</a>
      {/if}
    {/snippet}
  </Notice>
{:else if review.state !== 'pending'}
  <Notice tone={standingOf(review).tone}>
    <b>{standingOf(review).title}</b>
    {#if review.state === 'approved'}as {review.version}{/if}
    {#if decision}by <Text of={actorName(decision.author)} />{/if}
    {#if decision?.message}<p class="soft wrap"><Clipped of={decision.message} /></p>{/if}
    {#snippet actions()}
      {#if review.can_undo}<ActionButton compact key="u" action={() => undo(queue, review.id)}>Undo</ActionButton>{/if}
    {/snippet}
  </Notice>
{/if}
{#if review.state === 'approved'}<NoLongerLive
    {review}
    onerased={() => leaveErased(queue, (row) => row.tool === tool)}
  />{/if}
{#if review.stale}
  <Notice tone="warn">
    <b>Stale.</b> It was written against a version that is no longer live.
    {#snippet actions()}<ActionButton compact action={merge}>Merge and check again</ActionButton>{/snippet}
  </Notice>
{/if}
{#each review.cautions as caution, index (index)}
  <Notice tone={review.permissions.native ? 'bad' : 'warn'}><Message of={caution} /></Notice>
{/each}
{#if review.state === 'pending' && review.ask !== 'off'}
  <Notice tone="neutral"><b>This tool asks you first,</b> {askInWords(review.ask)}. Approve keeps that.</Notice>
{/if}
{#if review.state === 'pending' || review.state === 'approved'}
  <MissingSecrets names={review.missing_secrets} onset={shown.refresh} />
{/if}
{#if lastSeen !== null && isOpen(review.state) && !shown.newer}
  <Notice tone="neutral">
    You last saw revision {lastSeen}. This is revision {review.revision}.
    {#snippet actions()}<Button compact onclick={() => oncompare(lastSeen)}>Show what changed</Button>{/snippet}
  </Notice>
{/if}
