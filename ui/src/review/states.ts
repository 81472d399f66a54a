// Where a proposal stands, and so which list it is in and what can be done with it.

import type { Proposal, ProposalState, ProposalSummary } from '../backend/types';
import type { Tone } from '../design/tone';
import type { QueueList } from '../shell/route';

export type Group = QueueList;

/** An idea that was accepted still needs code, but is named apart. */
type Standing = ProposalState | 'idea_accepted';

export const STANDINGS: Record<Standing, { title: string; tone: Tone }> = {
  checking: { title: 'Checking', tone: 'accent' },
  needs_code: { title: 'Idea', tone: 'accent' },
  pending: { title: 'Waiting', tone: 'accent' },
  idea_accepted: { title: 'Idea accepted', tone: 'good' },
  failed: { title: 'Failed', tone: 'bad' },
  changes_requested: { title: 'Changes requested', tone: 'warn' },
  approved: { title: 'Approved', tone: 'good' },
  rejected: { title: 'Rejected', tone: 'neutral' },
};

export function ideaAccepted({ state, feedback, revision }: Proposal) {
  const kinds = feedback.flatMap((entry) => (entry.revision === revision ? entry.kind : []));
  const accepted = kinds.lastIndexOf('idea_accepted');
  return state === 'needs_code' && accepted >= 0 && kinds[accepted + 1] !== 'undone';
}

export function standingOf(proposal: Proposal | ProposalSummary) {
  const accepted = 'feedback' in proposal ? ideaAccepted(proposal) : proposal.idea_accepted;
  return STANDINGS[proposal.state === 'needs_code' && accepted ? 'idea_accepted' : proposal.state];
}

export const isOpen = (state: ProposalState) => state !== 'approved' && state !== 'rejected';

/** A waiver cannot lift a failure, and running checks would overwrite it. */
export const canWaive = (state: ProposalState) => isOpen(state) && state !== 'failed' && state !== 'checking';

/** One that is being checked is listed where it will most likely land. */
export function groupOf({ state, waits_for_reviewer }: Pick<ProposalSummary, 'state' | 'waits_for_reviewer'>): Group {
  if (!isOpen(state)) return 'decided';
  return waits_for_reviewer || state === 'checking' ? 'waiting' : 'returned';
}

/** Only a tool with no permissions can be approved together with others. */
export const batchable = (row: ProposalSummary) => row.state === 'pending' && row.safety_level === 'safe' && !row.stale;
