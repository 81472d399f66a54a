// Where a proposal stands, and so which list it is in and what can be done with it.

import type { Proposal, ProposalState, ProposalSummary } from '../backend/types';
import type { Tone } from '../design/tone';

export type Group = 'waiting' | 'returned' | 'decided';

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

export const ideaAccepted = ({ state, feedback, revision }: Proposal) =>
  state === 'needs_code' && feedback.some((entry) => entry.kind === 'idea_accepted' && entry.revision === revision);

export function standingOf(proposal: Proposal | ProposalSummary) {
  const accepted = 'feedback' in proposal ? ideaAccepted(proposal) : proposal.idea_accepted;
  return STANDINGS[proposal.state === 'needs_code' && accepted ? 'idea_accepted' : proposal.state];
}

export const isOpen = (state: ProposalState) => state !== 'approved' && state !== 'rejected';

/** One that is being checked is listed where it will most likely land. */
export function groupOf({ state, waits_for_reviewer }: Pick<ProposalSummary, 'state' | 'waits_for_reviewer'>): Group {
  if (!isOpen(state)) return 'decided';
  return waits_for_reviewer || state === 'checking' ? 'waiting' : 'returned';
}

/** Only a tool with no permissions can be approved together with others. */
export const batchable = (row: ProposalSummary) => row.state === 'pending' && row.safety_level === 'safe' && !row.stale;
