import type { Permission, Review } from '../backend/types';
import { entriesOf, sameEntries } from '../permissions/entries';

/** What its examples and tests needed, if any ran and that is less than it declares. */
export function narrowerSet({ permissions, observed, tests, state }: Review): Permission[] | null {
  if (state !== 'pending' || !tests.some(({ status }) => status === 'passed')) return null;
  const narrowest = entriesOf(observed.narrowest);
  return sameEntries(narrowest, entriesOf(permissions)) ? null : narrowest;
}
