import type { ItemOutcome } from '../backend/types';
import { digits } from '../text/units';

const CHANGES = ['added', 'updated', 'removed'];

/** Such as "1 updated, 2 removed". The core starts a file's detail with what became of it. */
export function tally(outcomes: ItemOutcome[]): string {
  const done = outcomes
    .filter(({ error }) => !error)
    .map(({ detail }) => CHANGES.find((change) => detail.startsWith(change)) ?? 'added');
  return CHANGES.filter((change) => done.includes(change))
    .map((change) => `${digits(done.filter((other) => other === change).length)} ${change}`)
    .join(', ');
}
