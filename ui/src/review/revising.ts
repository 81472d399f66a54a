// Files a reviewer's own revision.

import { backend } from '../backend';
import type { Permissions, Review } from '../backend/types';
import { actionHistory } from '../shell/history.svelte';
import type { Draft } from './draft.svelte';
import { reveal } from './queue.svelte';
import { acceptRevision } from './shown.svelte';
import { revisionAction } from './undo';

async function revise(name: string, review: Review, files: Record<string, string>, permissions?: Permissions) {
  const revised = await backend.call('revise', { id: review.id, digest: review.digest, files, permissions });
  reveal(revised);
  const passed = revised.state === 'pending';
  const outcome = passed ? 'Read its evidence, then approve it' : 'It did not pass its checks';
  actionHistory.record(
    revisionAction(name, review, revised),
    `Saved as revision ${revised.revision}. ${outcome}`,
    passed ? 'succeeded' : 'warning',
  );
  return revised;
}

export async function saveEdits(review: Review, draft: Draft) {
  const sent = [...draft.edits];
  const { digest } = await revise(`your edit of ${review.tool}`, review, Object.fromEntries(sent));
  for (const [path, text] of sent) if (draft.edits.get(path) === text) draft.edits.delete(path);
  acceptRevision(digest);
}

export async function narrow(review: Review, draft: Draft, permissions: Permissions) {
  const revised = await revise(`narrowing ${review.tool}`, review, {}, permissions);
  draft.narrowing = null;
  acceptRevision(revised.digest);
}
