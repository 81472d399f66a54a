// The proposal on the screen. A revision that arrives while it can be decided waits until the reviewer asks for it,
// so that the code never changes between reading it and pressing a key.

import { untrack } from 'svelte';
import { backend } from '../backend';
import type { Digest, ProposalId, Review } from '../backend/types';
import { anyDialogOpen } from '../design/dialogs';
import { anyOf, concerns } from '../live/changes.svelte';
import { liveQuery } from '../live/query.svelte';

interface View {
  review: Review;
  /** The revision that its files are compared with; null for the live version. */
  against: number | null;
}

let accepted = $state<Digest | null>(null);

/** Lets this revision take the place of the one on the screen. */
export function acceptRevision(digest: Digest) {
  accepted = digest;
}

export function liveReview(id: ProposalId, visible: () => boolean) {
  let comparing = $state<number | null>(null);
  let view = $state.raw<View | null>(null);

  const newest = liveQuery(
    async (): Promise<View> => {
      const against = comparing;
      return { against, review: await backend.call('review', { id, against_revision: against }) };
    },
    { on: (change) => concerns(change, 'proposal', id) || anyOf('tool', 'settings')(change), restMs: 50 },
  );

  /** The revision on the screen could be decided at some time, even if it is being checked again now. */
  let offered = false;

  $effect.pre(() => {
    const [next, now] = [newest.value, untrack(() => view?.review)];
    if (next === undefined) return;
    const { digest, state } = next.review;
    const sameRevision = digest === now?.digest;
    // A revision that failed cannot be decided, but it can be edited, and its editor must not close by itself.
    const held = untrack(visible) && (offered || anyDialogOpen());
    if (held && now && !sameRevision && digest !== accepted) return;
    offered = state === 'pending' || state === 'needs_code' || (offered && sameRevision && state === 'checking');
    view = next;
    if (digest === untrack(() => accepted)) accepted = null;
  });

  return {
    get view() {
      return view;
    },
    /** The revision that waits. */
    get newer() {
      const next = newest.value?.review;
      return next && view && next.digest !== view.review.digest ? next : null;
    },
    get failure() {
      return newest.failure;
    },
    refresh: newest.refresh,
    compareWith(revision: number | null) {
      comparing = revision;
    },
  };
}

export type Shown = ReturnType<typeof liveReview>;
