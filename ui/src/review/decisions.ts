// What follows any decision: the next proposal comes up, and the decision can be taken back.

import type { Ask, Proposal, ProposalSummary } from '../backend/types';
import { actionHistory } from '../shell/history.svelte';
import { to } from '../shell/route';
import { router } from '../shell/router.svelte';
import { keep } from '../shell/toasts.svelte';
import type { Queue } from './queue.svelte';
import { ideaAccepted } from './states';
import { decisionAction } from './undo';

/** Moves on from proposals that no longer exist. */
export function leaveErased(queue: Queue, erased: (row: ProposalSummary) => boolean) {
  queue.forget(erased);
  if (router.route.screen === 'review') router.replace(to.queue(queue.group));
}

function warnOfMissingSecrets({ tool, missing_secrets: names }: Proposal) {
  if (!names.length) return;
  const [one, listed] = [names.length === 1, names.join(', ')];
  keep({
    kind: 'warning',
    message: `${tool} needs ${one ? `the secret ${listed}, which is` : `the secrets ${listed}, which are`} not set`,
    action: { title: one ? 'Set it' : 'Set them', run: () => router.go(to.settings('secrets')) },
  });
}

/** `asked` is whether the tool asked first, if the decision changes that. */
export async function decide(queue: Queue, done: string, decision: Promise<Proposal>, asked?: Ask) {
  const before = queue.rows.map((row) => row.id);
  const proposal = await decision;
  const { id } = proposal;
  queue.settle(proposal, ideaAccepted(proposal));
  actionHistory.record(decisionAction(proposal, asked), done);
  if (proposal.state === 'approved') warnOfMissingSecrets(proposal);

  if (router.route.screen !== 'review' || router.route.id !== id) return;
  const at = before.indexOf(id);
  const nearestFirst = [...before.slice(at + 1), ...before.slice(0, Math.max(0, at)).reverse()];
  const next = nearestFirst.find((other) => queue.rows.some((row) => row.id === other));
  router.replace(next === undefined ? to.queue(queue.group) : to.review(next));
}
