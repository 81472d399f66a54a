// What follows any decision: the next proposal comes up, and the decision can be taken back.

import { backend } from '../backend';
import type { Proposal, ProposalId, ProposalSummary } from '../backend/types';
import { anyDialogOpen } from '../design/dialogs';
import { inBackground } from '../shell/background.svelte';
import { to } from '../shell/route';
import { router } from '../shell/router.svelte';
import { keep, toast } from '../shell/toasts.svelte';
import type { Queue } from './queue.svelte';
import { ideaAccepted } from './states';

/** Oldest first. It is kept across screens. */
let made: ProposalId[] = [];

export const lastDecision = () => made.at(-1);

export function remember(id: ProposalId) {
  made = [...made.filter((other) => other !== id), id];
}

/** Moves on from proposals that no longer exist. */
export function leaveErased(queue: Queue, erased: (row: ProposalSummary) => boolean) {
  queue.forget(erased);
  if (router.route.screen === 'review') router.replace(to.review());
}

export async function undo(queue: Queue, id: ProposalId) {
  made = made.filter((other) => other !== id);
  const from = location.hash;
  const proposal = await inBackground('Taking back the decision…', backend.call('undo', { id }));
  const done = `Took back the decision on ${proposal.tool}`;
  const show = () => {
    queue.reveal(proposal);
    router.go(to.review(id));
  };
  // Its checks may have run again, for long enough that the reviewer is now reading or typing something else.
  const movedOn = location.hash !== from && location.hash !== to.review(id);
  if (movedOn || anyDialogOpen()) return toast(done, { title: 'Show it', run: show });
  show();
  toast(done);
}

function warnOfMissingSecrets({ tool, missing_secrets: names }: Proposal) {
  if (!names.length) return;
  const [one, listed] = [names.length === 1, names.join(', ')];
  keep({
    kind: 'warning',
    message: `${tool} needs ${one ? `the secret ${listed}, which is` : `the secrets ${listed}, which are`} not set`,
    action: { title: one ? 'Set it' : 'Set them', run: () => router.go(to.settings('general')) },
  });
}

export async function decide(queue: Queue, done: string, decision: Promise<Proposal>, aside = '') {
  const before = queue.rows.map((row) => row.id);
  const proposal = await decision;
  const { id } = proposal;
  const undoable = !ideaAccepted(proposal);
  queue.settle(proposal, ideaAccepted(proposal));
  if (undoable) remember(id);
  toast(`${done} ${proposal.tool}${aside}`, undoable ? { title: 'Undo', run: () => undo(queue, id) } : undefined);
  if (proposal.state === 'approved') warnOfMissingSecrets(proposal);

  if (router.route.screen !== 'review' || router.route.id !== id) return;
  const at = before.indexOf(id);
  const nearestFirst = [...before.slice(at + 1), ...before.slice(0, Math.max(0, at)).reverse()];
  router.replace(to.review(nearestFirst.find((other) => queue.rows.some((row) => row.id === other))));
}
