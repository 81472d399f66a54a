import type { Permission, Review } from '../backend/types';
import { entriesOf, includes, sameEntries } from '../permissions/entries';

/** What a reviewer can tick: what it declares, and what it did before it was narrowed. */
export function offeredPermissions({ permissions, requested_permissions: requested }: Review): Permission[] {
  const declared = entriesOf(permissions);
  return [...declared, ...entriesOf(requested).filter((entry) => !includes(declared, entry))];
}

/** What its examples and tests needed, if any ran and that is less than it declares. */
export function narrowerSet({ permissions, observed, tests, state }: Review): Permission[] | null {
  if (state !== 'pending' || !tests.some(({ status }) => status === 'passed')) return null;
  const narrowest = entriesOf(observed.narrowest);
  return sameEntries(narrowest, entriesOf(permissions)) ? null : narrowest;
}
