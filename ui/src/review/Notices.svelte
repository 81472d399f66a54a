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
  import { runById } from '../shell/commands.svelte';
  import { actionHistory } from '../shell/history.svelte';
  import { sharedOverview } from '../shell/overview';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import Message from '../text/Message.svelte';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import Checking from './Checking.svelte';
  import { leaveErased } from './decisions';
  import MissingSecrets from './MissingSecrets.svelte';
  import LiveStatus from './LiveStatus.svelte';
  import { offeredPermissions } from './narrowest';
  import type { Queue } from './queue.svelte';
  import { acceptRevision, type Shown } from './shown.svelte';
  import { ideaAccepted, isOpen, standingOf } from './states';
  import { decisionOn } from './undo';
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
  const narrowable = $derived(offeredPermissions(review).length > 0);
  const writing = $derived(writingOf(review.id));
  const decision = $derived(review.feedback.findLast(({ kind }) => kind === review.state));

  async function merge() {
    acceptRevision((await backend.call('recheck', { id: review.id })).digest);
  }
</script>

{#snippet undo()}
  {#if review.can_undo}
    <ActionButton compact action={() => actionHistory.askToUndo(decisionOn(review))}>Undo</ActionButton>
  {/if}
{/snippet}

<FailureNotice failure={shown.failure} retry={shown.refresh} />
{#if writing && writable(review)}<FailureNotice failure={writing.failure} settings="model" />{/if}
{#if writing?.busy && writable(review)}
  <Notice tone="accent" busy>
    <b>The model is writing it:</b> examples first, then code, then repairs. That can take minutes, and you need not wait
    here.
  </Notice>
{:else if review.state === 'checking'}
  <Checking run={review.run} />
{:else if review.state === 'failed' && review.door === 'reviewer' && review.revision > 1}
  <Notice tone="bad">
    <b>It failed its checks after a reviewer’s change.</b> Change it again, or leave it to its author.
    {#snippet actions()}
      <Button compact key="e" onclick={() => runById('edit')}>Edit</Button>
      {#if narrowable}<Button compact key="p" onclick={() => runById('narrow')}>Permissions</Button>{/if}
    {/snippet}
  </Notice>
{:else if review.state === 'failed'}
  <Notice tone="bad"><b>It failed its checks,</b> and is back with its author.</Notice>
{:else if ideaAccepted(review)}
  <Notice tone="good" actions={undo}>
    <b>The idea is accepted.</b> It comes back to the queue once its author sends the code.
  </Notice>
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
  <Notice tone={standingOf(review).tone} actions={undo}>
    <b>{standingOf(review).title}</b>
    {#if review.state === 'approved'}as {review.version}{/if}
    {#if decision}by <Text of={actorName(decision.author)} />{/if}
    {#if decision?.message}<p class="soft wrap"><Clipped of={decision.message} /></p>{/if}
  </Notice>
{/if}
{#if review.state === 'approved'}<LiveStatus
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
