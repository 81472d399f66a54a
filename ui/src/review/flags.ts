// How the core's flags look, and how they order the queue. Which flags a proposal has is the core's to say.

import type { Flag, ProposalSummary } from '../backend/types';
import type { Tone } from '../design/tone';

type Flagged = Pick<ProposalSummary, 'flags' | 'safety_level'>;

/** Each flag with its colour, the gravest first. */
export function tonedFlags({ flags, safety_level }: Flagged): (Flag & { tone: Tone })[] {
  const grave = ({ kind }: Flag) => kind === 'findings' || (kind === 'permissions' && safety_level === 'dangerous');
  return [
    ...flags.filter(grave).map((flag) => ({ ...flag, tone: 'bad' as const })),
    ...flags.filter((flag) => !grave(flag)).map((flag) => ({ ...flag, tone: 'warn' as const })),
  ];
}

export const nothingToFlag = ({ state, flags }: Pick<ProposalSummary, 'state' | 'flags'>) =>
  state === 'pending' && flags.length === 0;

const risk = (row: Flagged) => tonedFlags(row).reduce((sum, { tone }) => sum + (tone === 'bad' ? 10 : 1), 0);

/** The core's own order is by priority, and sorting keeps it among equals. */
export const ORDERS = {
  priority: () => 0,
  risk: (a, b) => risk(b) - risk(a),
  age: (a, b) => a.created_at - b.created_at,
  agent: (a, b) => Number(a.agent > b.agent) - Number(a.agent < b.agent),
} satisfies Record<string, (a: ProposalSummary, b: ProposalSummary) => number>;
