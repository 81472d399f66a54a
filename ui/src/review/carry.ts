// Carries a reviewer's comments and edits from one text of a file to the next.

import { applyPatch, diffArrays, structuredPatch } from 'diff';

/** Past this many changed lines a file is as good as rewritten, and comparing it would hold up the window. */
const MOST_CHANGED = 1000;

/** Answers with each line's number in the newer text, or null for a line that was changed or removed. */
export function lineMover(before: string, after: string): (line: number) => number | null {
  if (before === after) return (line) => line;
  const moved = new Map<number, number>();
  let [older, newer] = [1, 1];
  for (const part of diffArrays(before.split('\n'), after.split('\n'), { maxEditLength: MOST_CHANGED }) ?? []) {
    if (part.added) newer += part.count;
    else if (part.removed) older += part.count;
    else for (let left = part.count; left > 0; left--) moved.set(older++, newer++);
  }
  return (line) => moved.get(line) ?? null;
}

/** An edit of `before`, made to `after`. Null if the two changed the same or neighbouring lines. */
export function carryEdit(before: string, edited: string, after: string): string | null {
  if (before === after || edited === after) return edited;
  const patch = structuredPatch('', '', before, edited, '', '', { context: 1, maxEditLength: MOST_CHANGED });
  if (!patch) return null;
  // A patch alone would also fit another place that has the same lines.
  const move = lineMover(before, after);
  for (const hunk of patch.hunks) {
    const start = move(hunk.oldStart);
    const lines = Array.from({ length: hunk.oldLines }, (_, offset) => offset);
    if (start === null || lines.some((offset) => move(hunk.oldStart + offset) !== start + offset)) return null;
    hunk.oldStart = start;
  }
  const carried = applyPatch(after, patch);
  return carried === false ? null : carried;
}
