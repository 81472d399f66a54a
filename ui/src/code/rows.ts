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

type Pair = [left: DiffLine | null, right: DiffLine | null];

export type Row<N> = { key: string; file: FileDiff } & (
  | { kind: 'head'; open: boolean; added: number; removed: number }
  | { kind: 'lines'; lines: DiffLine[] }
  | { kind: 'pairs'; pairs: Pair[] }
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
/** A virtual list works on each of its rows in every frame of a scroll, so a row holds several lines. */
export const LINES_A_ROW = 6;

const changed = (line: DiffLine) => line.old === null || line.new === null;

/** Removed lines beside the added ones that follow them. */
function paired(lines: DiffLine[]): Pair[] {
  const pairs: Pair[] = [];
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

/** Cuts a list at fixed places, so that a new note changes only one block, and after each item that `ends` one. */
function blocks<T>(items: T[], ends: (item: T) => boolean): T[][] {
  const cut: T[][] = [];
  let from = 0;
  items.forEach((item, at) => {
    if (!ends(item) && (at + 1) % LINES_A_ROW !== 0 && at + 1 < items.length) return;
    cut.push(items.slice(from, at + 1));
    from = at + 1;
  });
  return cut;
}

/** Whether a row shows this line of the newer side. */
export function holdsLine(row: Row<unknown>, line: number) {
  if (row.kind === 'lines') return row.lines.some((own) => own.new === line);
  return row.kind === 'pairs' && row.pairs.some(([, right]) => right?.new === line);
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
        for (const pairs of blocks(paired(part), ([, right]) => notesAt.has(right?.new ?? null))) {
          rows.push({ ...place(`${pairs[0]?.[0]?.old}|${pairs[0]?.[1]?.new}`), kind: 'pairs', pairs });
          addNotes(pairs.at(-1)?.[1]?.new ?? null);
        }
      } else {
        for (const lines of blocks(part, (line) => notesAt.has(line.new))) {
          rows.push({ ...place(`${lines[0]?.old}:${lines[0]?.new}`), kind: 'lines', lines });
          addNotes(lines.at(-1)?.new ?? null);
        }
      }
    }
  }
  rows.push({ ...place('end'), kind: 'end', open });
  return rows;
}
