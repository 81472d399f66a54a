import type { Permission, Review } from '../backend/types';
import { entriesOf, sameEntries } from '../permissions/entries';

/** What its examples and tests needed, if they were run and that is less than it declares. */
export function narrowerSet({ permissions, observed, not_run, state }: Review): Permission[] | null {
  if (not_run || state !== 'pending') return null;
  const narrowest = entriesOf(observed.narrowest);
  return sameEntries(narrowest, entriesOf(permissions)) ? null : narrowest;
}
