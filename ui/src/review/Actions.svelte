<!-- The head of a proposal, with all that can be decided about it. -->
<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Check from '@lucide/svelte/icons/check';
  import Eraser from '@lucide/svelte/icons/eraser';
  import Hand from '@lucide/svelte/icons/hand';
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import Pencil from '@lucide/svelte/icons/pencil';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Shield from '@lucide/svelte/icons/shield';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import Wrench from '@lucide/svelte/icons/wrench';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import { Failure } from '../backend/failure';
  import type { Ask, LineComment, Review } from '../backend/types';
  import Menu from '../design/Menu.svelte';
  import { FIRST_CALLS } from '../held/wording';
  import { eraseProposal } from '../library/removing';
  import { inBackground } from '../shell/background.svelte';
  import { offer, present } from '../shell/commands.svelte';
  import { actionHistory } from '../shell/history.svelte';
  import { sharedOverview } from '../shell/overview';
  import { ask } from '../shell/prompt.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { count } from '../text/units';
  import ChangesDialog from './ChangesDialog.svelte';
  import DecisionButtons from './DecisionButtons.svelte';
  import { decide, leaveErased } from './decisions';
  import { commentLine, type Draft } from './draft.svelte';
  import EditDialog from './EditDialog.svelte';
  import NarrowDialog from './NarrowDialog.svelte';
  import { narrowerSet, offeredPermissions } from './narrowest';
  import { reveal, type Queue } from './queue.svelte';
  import { narrow, saveEdits } from './revising';
  import type { Shown } from './shown.svelte';
  import { ideaAccepted, isOpen, standingOf } from './states';
  import UnsavedWork from './UnsavedWork.svelte';
  import { graveRisks } from './verdict';
  import { haveWritten, writable, writingOf } from './writing.svelte';

  interface Props {
    review: Review;
    queue: Queue;
    shown: Shown;
    draft: Draft;
    leaving: boolean;
  }

  let { review, queue, shown, draft, leaving }: Props = $props();
  let dialog = $state<'changes' | 'edit' | 'narrow' | null>(null);
  let approving = $state(false);
  let narrowing = $state(false);

  // Fixed, because a dialog can outlive the revision that it was opened on.
  const { id, digest, tool } = untrack(() => review);
  const standing = $derived(review.state);
  const idea = $derived(standing === 'needs_code');
  const checked = $derived(isOpen(standing) && standing !== 'checking' && !idea);
  const overview = sharedOverview();
  const writing = $derived(!!writingOf(id)?.busy);
  const blocked = $derived(leaving || approving || narrowing || shown.newer !== null);
  const onclose = () => (dialog = null);

  /** For the decisions that carry no digest for the core to compare. */
  function refuseIfOvertaken() {
    if (!shown.newer && shown.view?.review.digest === digest) return;
    throw new Failure('DIGEST_MISMATCH', 'A new revision arrived while you wrote.', 'Close this and read it first.');
  }

  async function approveNow(asking?: Ask) {
    approving = true;
    const aside = asking && asking !== 'off' ? ', which asks you first' : '';
    const approval = backend.call('approve', { id, digest, ask: asking });
    await decide(queue, `Approved ${tool}${aside}`, approval, asking && review.ask).finally(() => (approving = false));
  }

  /** With no `asking`, the tool asks first if it did before. */
  function approve(asking?: Ask) {
    const risks = [...graveRisks(review), ...draft.leftOutOfApproval];
    if (!risks.length) return approveNow(asking);
    ask({
      title: `Approve ${tool} all the same?`,
      body: risks.join('\n'),
      action: 'Approve',
      submit: () => approveNow(asking),
    });
  }

  function acceptIdea() {
    ask({
      title: `Accept the idea of ${tool}`,
      body: 'Its author is asked to write it. The code then comes back here for review.',
      field: { label: 'Advice for the author, if any', multiline: true, optional: true, ...draft.reason('accept') },
      action: 'Accept idea',
      async submit(message) {
        refuseIfOvertaken();
        await decide(queue, `Accepted the idea of ${tool}`, backend.call('accept_idea', { id, message }));
        draft.reasonSent('accept');
      },
    });
  }

  function reject() {
    const comments = draft.written.map((comment) => commentLine(comment));
    ask({
      title: idea ? `Refuse the idea of ${tool}` : `Reject ${tool}`,
      body: comments.length ? `Its author also gets ${count(comments.length, 'comment')} of yours:` : undefined,
      quote: comments.join('\n'),
      field: { label: 'Reason', placeholder: 'Its author reads this.', multiline: true, ...draft.reason('reject') },
      action: idea ? 'Refuse' : 'Reject',
      async submit(reason) {
        refuseIfOvertaken();
        const rejection = backend.call('reject', { id, message: [reason, ...comments].join('\n') });
        await decide(queue, `${idea ? 'Refused the idea of' : 'Rejected'} ${tool}`, rejection);
        draft.reasonSent('reject');
        draft.commentsSent();
      },
    });
  }

  async function requestChanges(message: string, comments: LineComment[]) {
    refuseIfOvertaken();
    await decide(queue, `Asked for changes to ${tool}`, backend.call('request_changes', { id, message, comments }));
    draft.message = null;
    draft.commentsSent();
  }

  async function useNarrowest() {
    narrowing = true;
    const narrowed = narrow(review, draft, review.observed.narrowest);
    await inBackground(`Checking ${tool}…`, narrowed).finally(() => (narrowing = false));
  }

  const check = (method: 'recheck' | 'reopen') => inBackground(`Checking ${tool}…`, backend.call(method, { id }));

  async function reopen() {
    reveal(await check('reopen'));
    actionHistory.record({ name: `reopening ${tool}` });
  }

  async function erase() {
    await eraseProposal(id);
    leaveErased(queue, (row) => row.id === id);
  }

  const decisions = $derived(
    present([
      isOpen(standing) && { id: 'reject', title: idea ? 'Refuse' : 'Reject', icon: X, key: 'r', run: reject },
      standing === 'pending' && {
        id: 'request-changes',
        title: 'Request changes',
        icon: MessageSquare,
        key: 'c',
        run: () => (dialog = 'changes'),
      },
      writable(review) &&
        overview.value?.has_model &&
        !writing && {
          id: 'generate',
          title: 'Have the model write it',
          icon: Sparkles,
          key: 'w',
          run: () => haveWritten(review),
        },
      standing === 'pending' && { id: 'approve', title: 'Approve', icon: Check, key: 'a', run: () => approve() },
      // Not while the model writes: `a` would turn into an approval of unread code at the moment that it finishes.
      idea &&
        !ideaAccepted(review) &&
        !writing && { id: 'approve', title: 'Accept idea', icon: Check, key: 'a', run: acceptIdea },
      (standing === 'rejected' || standing === 'changes_requested') && {
        id: 'reopen',
        title: 'Reopen',
        icon: RotateCcw,
        run: reopen,
      },
    ]),
  );

  const askingApprovals = $derived(
    standing === 'pending' && (review.can_change || review.ask !== 'off')
      ? present([
          { id: 'approve-ask', title: 'Approve, and always ask me first', icon: Hand, run: () => approve('always') },
          {
            id: 'approve-ask-calls',
            title: `Approve, and ask for the first ${FIRST_CALLS} calls`,
            icon: Hand,
            run: () => approve({ calls: FIRST_CALLS }),
          },
          review.ask !== 'off' && {
            id: 'approve-ask-off',
            title: 'Approve, and stop asking',
            icon: Check,
            run: () => approve('off'),
          },
        ])
      : [],
  );

  const others = $derived(
    present([
      checked && { id: 'edit', title: 'Edit the files', icon: Pencil, key: 'e', run: () => (dialog = 'edit') },
      checked &&
        offeredPermissions(review).length > 0 && {
          id: 'narrow',
          title: 'Narrow the permissions',
          icon: Shield,
          key: 'p',
          run: () => (dialog = 'narrow'),
        },
      narrowerSet(review) && {
        id: 'narrowest',
        title: 'Narrow them to what it used',
        icon: ShieldCheck,
        run: useNarrowest,
      },
      checked && { id: 'recheck', title: 'Run the checks again', icon: RefreshCw, run: () => check('recheck') },
      review.run !== null && {
        id: 'run',
        title: 'Open the run of its checks',
        icon: Activity,
        run: () => router.go(to.runs(review.run)),
      },
      (review.base_version !== null || standing === 'approved') && {
        id: 'tool',
        title: 'Open the live tool',
        icon: Wrench,
        run: () => router.go(to.tool(tool)),
      },
      standing !== 'approved' &&
        standing !== 'checking' && { id: 'erase', title: 'Erase the proposal', icon: Eraser, run: erase },
    ]),
  );

  offer(() => (blocked ? [] : others));
</script>

<div class="bar">
  <h2 class="truncate" title={tool}>{tool}</h2>
  {#if standing !== 'pending'}<span class="badge {standingOf(review).tone}">{standingOf(review).title}</span>{/if}
  <span class="grow"></span>
  <DecisionButtons
    {decisions}
    {askingApprovals}
    {standing}
    overtaken={shown.newer !== null}
    leaving={leaving || narrowing}
    {approving}
  >
    {#snippet badge({ id })}
      {#if id === 'request-changes' && draft.written.length}<span class="badge accent">
          {draft.written.length}
        </span>{/if}
    {/snippet}
  </DecisionButtons>
  <Menu label="More actions" commands={others} />
</div>
{#if checked && !shown.newer}<UnsavedWork {review} {draft} onopen={(wanted) => (dialog = wanted)} />{/if}

{#if dialog === 'changes'}
  <ChangesDialog {review} {draft} send={requestChanges} {onclose} />
{:else if dialog === 'edit'}
  <EditDialog {review} {draft} save={() => saveEdits(review, draft)} {onclose} />
{:else if dialog === 'narrow'}
  <NarrowDialog {review} {draft} save={(permissions) => narrow(review, draft, permissions)} {onclose} />
{/if}
