// All that is shown at a line of the code.

import type { Finding, Review, WaivedFinding } from '../backend/types';
import type { Note } from '../code/rows';
import type { Draft, DraftComment } from './draft.svelte';

export type ReviewNote = Note &
  (
    | { kind: 'finding'; finding: Finding | WaivedFinding }
    | { kind: 'survivors'; changes: string[] }
    | { kind: 'comment'; author: string; text: string }
    | { kind: 'draft'; comment: DraftComment }
  );

export function notesOf(review: Review, draft: Draft): ReviewNote[] {
  const notes: ReviewNote[] = [...review.findings, ...review.waived].map((finding, index) => ({
    kind: 'finding',
    key: `finding ${index}`,
    file: finding.file,
    line: finding.line,
    finding,
  }));

  for (const { file, line, change } of review.mutation?.survivors ?? []) {
    const same = notes.find((note) => note.kind === 'survivors' && note.file === file && note.line === line);
    if (same?.kind === 'survivors') same.changes.push(change);
    else notes.push({ kind: 'survivors', key: `survivors ${line}`, file, line, changes: [change] });
  }

  // An older revision's line numbers may point at other code by now. Its comments are in the thread.
  const sent = review.feedback
    .filter(({ revision }) => revision === review.revision)
    .flatMap(({ author, comments }) => comments.map((comment) => ({ author, ...comment })));
  notes.push(...sent.map((comment, index): ReviewNote => ({ kind: 'comment', key: `comment ${index}`, ...comment })));

  for (const comment of draft.comments) {
    const { key, file, line } = comment;
    // The open one's text is not read here, or each letter would lay the files out again.
    const open = key === draft.open;
    if (open || comment.text.trim()) notes.push({ kind: 'draft', key, file, line, keepMounted: open, comment });
  }
  return notes;
}
