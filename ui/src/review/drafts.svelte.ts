// Keeps each proposal's draft in the browser's storage, so that it outlives the screen, the page and the program.

import { SvelteSet } from 'svelte/reactivity';
import type { Proposal, Review } from '../backend/types';
import { keep } from '../shell/toasts.svelte';
import { Draft, type SavedDraft } from './draft.svelte';

type Identity = Pick<Proposal, 'id' | 'created_at'>;

interface Stored {
  id: number;
  tool: string;
  /** When it was last opened or changed. */
  at: number;
  /** Approving the proposal would leave something out. */
  unsent: boolean;
  draft: SavedDraft;
}

const PREFIX = 'toolcrib.draft.';
const KEPT_MS = 90 * 86_400_000;

/** One browser can meet several libraries, whose proposals have the same numbers. */
const keyOf = ({ id, created_at }: Identity) => `${PREFIX}${id}.${created_at}`;

const opened: Record<string, { draft: Draft; stop: () => void } | undefined> = {};
const unsent = new SvelteSet<string>();

function read(key: string): Stored | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

function write(key: string, stored: Stored | null) {
  if (stored?.unsent) unsent.add(key);
  else unsent.delete(key);
  try {
    if (stored) localStorage.setItem(key, JSON.stringify(stored));
    else localStorage.removeItem(key);
  } catch {
    keep({
      kind: 'warning',
      message: `Your draft on ${stored?.tool} could not be stored.`,
      hint: 'The browser’s storage is full. Send or save the draft before you close this window.',
    });
  }
}

/** Deletes the drafts of proposals that no longer exist. */
export function forgetDrafts(erased: (stored: Pick<Stored, 'id' | 'tool' | 'at'>) => boolean) {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
    const stored = read(key);
    if (!stored || erased(stored)) {
      opened[key]?.stop();
      opened[key] = undefined;
      write(key, null);
    } else if (stored.unsent) unsent.add(key);
  }
}

forgetDrafts(({ at }) => Date.now() - at > KEPT_MS);

// Another tab has changed a draft, so it is read again when its proposal is next opened.
addEventListener('storage', ({ key }) => {
  if (!key?.startsWith(PREFIX)) return;
  opened[key] = undefined;
  if (read(key)?.unsent) unsent.add(key);
  else unsent.delete(key);
});

function open(key: string, { id, tool }: Proposal) {
  const draft = new Draft(read(key)?.draft);
  const stop = $effect.root(() => {
    $effect(() => {
      const { saved, leftOutOfApproval } = draft;
      const stored = saved && { id, tool, at: Date.now(), unsent: leftOutOfApproval.length > 0, draft: saved };
      write(key, stored);
    });
  });
  return { draft, stop };
}

/** The proposal's draft, moved to this revision. */
export function draftOf(review: Review) {
  const key = keyOf(review);
  const { draft } = (opened[key] ??= open(key, review));
  draft.rebase(review);
  return draft;
}

/** Whether the reviewer has written something on a proposal that approving it would drop. */
export const hasUnsentWork = (proposal: Identity) => unsent.has(keyOf(proposal));
