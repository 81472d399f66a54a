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

export function liveReview(selected: () => ProposalId | null) {
  const id = $derived(selected());
  let comparing = $state.raw<{ id: ProposalId | null; revision: number | null } | null>(null);
  let accepted = $state<Digest | null>(null);
  let view = $state.raw<View | null>(null);

  const newest = liveQuery(
    async (): Promise<View | null> => {
      const against = comparing?.id === id ? comparing.revision : null;
      return id === null ? null : { against, review: await backend.call('review', { id, against_revision: against }) };
    },
    { on: (change) => concerns(change, 'proposal', id) || anyOf('tool', 'settings')(change), restMs: 50 },
  );

  /** The revision on the screen could be decided at some time, even if it is being checked again now. */
  let offered = false;

  $effect.pre(() => {
    const [next, now] = [newest.value, untrack(() => view?.review)];
    if (next === undefined) return;
    const sameProposal = next !== null && next.review.id === now?.id;
    const sameRevision = sameProposal && next.review.digest === now.digest;
    // A revision that failed cannot be decided, but it can be edited, and its editor must not close by itself.
    const held = offered || anyDialogOpen();
    if (held && sameProposal && !sameRevision && next.review.digest !== accepted) return;
    const state = next?.review.state;
    offered = state === 'pending' || state === 'needs_code' || (offered && sameRevision && state === 'checking');
    view = next;
  });

  return {
    get view() {
      return view;
    },
    /** The revision that waits. */
    get newer() {
      const next = newest.value?.review;
      return next && next.id === view?.review.id && next.digest !== view.review.digest ? next : null;
    },
    get failure() {
      return newest.failure;
    },
    refresh: newest.refresh,
    accept(digest: Digest) {
      accepted = digest;
    },
    compareWith(revision: number | null) {
      comparing = { id, revision };
    },
  };
}

export type Shown = ReturnType<typeof liveReview>;
