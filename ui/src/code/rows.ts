// Lays a file out as rows of one list: its head, its lines, folds for what did not change, and notes in place.

import type { DiffLine, FileDiff } from '../backend/types';

/** Something to show below a line of the newer side. */
export interface Note {
  key: string;
  file: string;
  line: number;
  /** It holds a field, which would lose the focus if it left the page when scrolled out of view. */
  keepMounted?: boolean;
}

export type Row<N> = { key: string; file: FileDiff } & (
  | { kind: 'head'; open: boolean; added: number; removed: number }
  | { kind: 'line'; line: DiffLine }
  | { kind: 'pair'; left: DiffLine | null; right: DiffLine | null }
  | { kind: 'fold'; count: number }
  | { kind: 'note'; note: N }
  | { kind: 'end'; open: boolean }
);

export interface Layout {
  open: boolean;
  /** Whether lines far from any change or note are shown. */
  whole: boolean;
  split: boolean;
}

const CONTEXT = 4;
const SHORTEST_FOLD = 6;

const changed = (line: DiffLine) => line.old === null || line.new === null;

/** Removed lines beside the added ones that follow them. */
function paired(lines: DiffLine[]): [DiffLine | null, DiffLine | null][] {
  const pairs: [DiffLine | null, DiffLine | null][] = [];
  let unmatched = 0;
  for (const line of lines) {
    const waiting = pairs[unmatched];
    if (line.new === null) pairs.push([line, null]);
    else if (line.old === null && waiting) pairs[unmatched++] = [waiting[0], line];
    else unmatched = pairs.push([line.old === null ? null : line, line]);
  }
  return pairs;
}

/** Stretches of lines to show, and between them the numbers of lines to fold. */
function stretches(lines: DiffLine[], matters: (line: DiffLine) => boolean): (DiffLine[] | number)[] {
  const near = new Uint8Array(lines.length);
  lines.forEach((line, at) => matters(line) && near.fill(1, Math.max(0, at - CONTEXT), at + CONTEXT + 1));
  const parts = [];
  for (let from = 0; from < lines.length;) {
    const next = near.indexOf(near[from] ? 0 : 1, from);
    const to = next < 0 ? lines.length : next;
    parts.push(near[from] || to - from < SHORTEST_FOLD ? lines.slice(from, to) : to - from);
    from = to;
  }
  return parts;
}

export function rowsOf<N extends Note>(file: FileDiff, notes: N[], { open, whole, split }: Layout): Row<N>[] {
  const place = (name: string) => ({ key: `${file.path}\n${name}`, file });
  const added = file.lines.filter((line) => line.old === null).length;
  const removed = file.lines.filter((line) => line.new === null).length;
  const rows: Row<N>[] = [{ ...place('head'), kind: 'head', open, added, removed }];

  if (open) {
    // A note about no line of the file goes at its top.
    const notesAt = new Map<number | null, N[]>();
    for (const note of notes) {
      const line = note.line <= file.lines.length - removed ? note.line : 0;
      notesAt.set(line, [...(notesAt.get(line) ?? []), note]);
    }
    const addNotes = (line: number | null) =>
      notesAt.get(line)?.forEach((note) => rows.push({ ...place(note.key), kind: 'note', note }));

    addNotes(0);
    const modified = file.status === 'modified';
    const matters = (line: DiffLine) => whole || !modified || changed(line) || notesAt.has(line.new);
    for (const [index, part] of stretches(file.lines, matters).entries()) {
      if (typeof part === 'number') {
        rows.push({ ...place(`fold ${index}`), kind: 'fold', count: part });
      } else if (split && modified) {
        for (const [left, right] of paired(part)) {
          rows.push({ ...place(`${left?.old}|${right?.new}`), kind: 'pair', left, right });
          addNotes(right?.new ?? null);
        }
      } else {
        for (const line of part) {
          rows.push({ ...place(`${line.old}:${line.new}`), kind: 'line', line });
          addNotes(line.new);
        }
      }
    }
  }
  rows.push({ ...place('end'), kind: 'end', open });
  return rows;
}
