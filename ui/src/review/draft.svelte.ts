// What a reviewer has written on one proposal and not yet sent.

import { SvelteMap } from 'svelte/reactivity';
import type { LineComment, Permission, Review } from '../backend/types';
import { spellOut } from '../text/invisible';
import { count } from '../text/units';
import { carryEdit, lineMover } from './carry';

export interface DraftComment extends LineComment {
  key: string;
}

/** The text of a dialog's one field. A waiver's is named by its finding. */
export type ReasonName = 'reject' | 'accept' | `waive ${string}`;

/** An edited file whose edit does not fit a later revision. */
export interface Conflict {
  path: string;
  /** The revision that it was made on. */
  revision: number;
  text: string;
}

/** A line of the dialog that narrows the permissions. */
export interface PermissionRow extends Permission {
  kept: boolean;
  /** It began as a right to write, and so can become one again. */
  writes: boolean;
}

export interface SavedDraft {
  revision: number;
  /** That revision's text of each file that has a comment or an edit. */
  texts: [path: string, text: string][];
  message: string | null;
  reasons: Partial<Record<ReasonName, string>>;
  comments: LineComment[];
  edits: [path: string, text: string][];
  conflicts: Conflict[];
  narrowing: PermissionRow[] | null;
}

export const commentLine = ({ file, line, text }: LineComment, aside = '') =>
  `${spellOut(file)}:${line}${aside}: ${text}`;

export class Draft {
  /** The request for changes. Null until the reviewer has written one. */
  message = $state<string | null>(null);
  reasons = $state<SavedDraft['reasons']>({});
  comments = $state<DraftComment[]>([]);
  edits = new SvelteMap<string, string>();
  conflicts = $state.raw<Conflict[]>([]);
  /** Null until the reviewer has changed a permission. */
  narrowing = $state<PermissionRow[] | null>(null);
  /** The key of the comment that is being written at its line. */
  open = $state<string | null>(null);
  #made = 0;
  #base = $state.raw<Pick<SavedDraft, 'revision' | 'texts'>>({ revision: 0, texts: [] });

  constructor(saved?: SavedDraft) {
    if (!saved) return;
    this.#base = { revision: saved.revision, texts: saved.texts };
    this.message = saved.message;
    this.reasons = saved.reasons;
    this.comments = saved.comments.map((comment) => ({ ...comment, key: this.#newKey() }));
    this.edits = new SvelteMap(saved.edits);
    this.conflicts = saved.conflicts;
    this.narrowing = saved.narrowing;
  }

  /** Null if there is nothing to keep. */
  get saved(): SavedDraft | null {
    const { message, reasons, written: comments, conflicts, narrowing } = this;
    const hasReason = Object.values(reasons).some((text) => text?.trim());
    if (!this.leftOutOfApproval.length && !hasReason) return null;
    const isUsed = (path: string) => this.edits.has(path) || comments.some(({ file }) => file === path);
    const texts = this.#base.texts.filter(([path]) => isUsed(path));
    const { revision } = this.#base;
    return { revision, texts, message, reasons, comments, edits: [...this.edits], conflicts, narrowing };
  }

  get written(): LineComment[] {
    return this.comments.flatMap(({ file, line, text }) => (text.trim() ? [{ file, line, text: text.trim() }] : []));
  }

  /** What an approval would drop, in sentences. */
  get leftOutOfApproval(): string[] {
    const { length: comments } = this.written;
    return [
      ...(comments ? [`Approving leaves out ${count(comments, 'comment')} that you have not sent.`] : []),
      ...(this.message?.trim() ? ['Approving leaves out the request for changes that you began.'] : []),
      ...(this.edits.size || this.conflicts.length ? ['Approving leaves out your unsaved edit.'] : []),
      ...(this.narrowing ? ['Approving leaves out the narrower permissions that you have not saved.'] : []),
    ];
  }

  write(message: string) {
    this.message = message;
  }

  /** For a question's field, so that its text outlives the dialog. */
  reason(name: ReasonName) {
    return { initial: this.reasons[name], oninput: (text: string) => (this.reasons[name] = text) };
  }

  reasonSent(name: ReasonName) {
    this.reasons[name] = undefined;
  }

  #newKey() {
    return `draft ${++this.#made}`;
  }

  add(file: string, line: number) {
    const key = this.#newKey();
    this.comments.push({ key, file, line, text: '' });
    return key;
  }

  /** Opens a comment at its line, in place of the one that was open. */
  edit(key: string) {
    if (this.open !== null) this.close(this.open);
    this.open = key;
  }

  /** Closes a comment if it is the open one, and drops it if it is empty. */
  close(key: string) {
    if (this.open !== key) return;
    this.open = null;
    this.comments = this.comments.filter((comment) => comment.key !== key || comment.text.trim());
  }

  remove(key: string) {
    this.close(key);
    this.comments = this.comments.filter((comment) => comment.key !== key);
  }

  /** Moves the draft to this revision. A comment whose line has gone joins the message. */
  rebase({ revision, files }: Pick<Review, 'revision' | 'files'>) {
    const texts = files.flatMap(({ path, text }): SavedDraft['texts'] => (text === null ? [] : [[path, text]]));
    const from = this.#base;
    const sides = (file: string) => [from.texts, texts].map((side) => side.find(([path]) => path === file)?.[1]);
    this.#base = { revision, texts };

    this.comments = this.comments.flatMap((comment) => {
      const [before = '', after] = sides(comment.file);
      const line = after === undefined ? null : lineMover(before, after)(comment.line);
      if (line !== null || before === after) return [{ ...comment, line: line ?? comment.line }];
      const adrift = comment.text.trim() && commentLine(comment, ` in revision ${from.revision}`);
      if (adrift) this.message = this.message ? `${this.message}\n${adrift}` : adrift;
      return [];
    });

    for (const [path, text] of [...this.edits]) {
      const [before = '', after] = sides(path);
      const carried = after === undefined ? null : carryEdit(before, text, after);
      if (carried === null) this.conflicts = [...this.conflicts, { path, revision: from.revision, text }];
      if (carried === null || carried === after) this.edits.delete(path);
      else this.edits.set(path, carried);
    }
  }

  /** Drops a conflict. With `useMine`, the reviewer's whole file becomes the edit. */
  resolve(conflict: Conflict, useMine: boolean) {
    if (useMine) this.edits.set(conflict.path, conflict.text);
    this.conflicts = this.conflicts.filter((other) => other !== conflict);
  }

  /** The comments have reached the author. */
  commentsSent() {
    this.comments = [];
    this.open = null;
  }
}
