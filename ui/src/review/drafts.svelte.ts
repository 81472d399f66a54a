// What a reviewer has written and not yet sent. It outlives moving to another proposal, screen or revision.

import { SvelteMap } from 'svelte/reactivity';
import type { LineComment, ProposalId, Review } from '../backend/types';
import { spellOut } from '../text/invisible';
import { count } from '../text/units';

export interface DraftComment extends LineComment {
  key: string;
}

/** The revision that a draft was written on. */
interface Base {
  revision: number;
  texts: Record<string, string | null>;
}

export class Draft {
  /** Null until the reviewer has written one. */
  message = $state<string | null>(null);
  comments = $state<DraftComment[]>([]);
  edits = new SvelteMap<string, string>();
  /** The key of the comment that is being written at its line. */
  open = $state<string | null>(null);
  #made = 0;

  get written(): LineComment[] {
    return this.comments.flatMap(({ file, line, text }) => (text.trim() ? [{ file, line, text: text.trim() }] : []));
  }

  /** What an approval would drop, in sentences. */
  get leftOutOfApproval(): string[] {
    const { length: comments } = this.written;
    return [
      ...(comments ? [`Approving leaves out ${count(comments, 'comment')} that you have not sent.`] : []),
      ...(this.message?.trim() ? ['Approving leaves out the request for changes that you began.'] : []),
      ...(this.edits.size ? ['Approving leaves out your unsaved edit.'] : []),
    ];
  }

  write(message: string) {
    this.message = message;
  }

  add(file: string, line: number) {
    const key = `draft ${++this.#made}`;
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

  /** Line numbers and edits hold only in a file that is still the same. The other comments join the message. */
  carry(from: Base, to: Base) {
    const same = (file: string) => from.texts[file] === to.texts[file];
    const adrift = this.written
      .filter(({ file }) => !same(file))
      .map(({ file, line, text }) => `${spellOut(file)}:${line} in revision ${from.revision}: ${text}`);
    if (adrift.length) this.message = [this.message, ...adrift].filter(Boolean).join('\n');
    this.comments = this.comments.filter(({ file }) => same(file));
    for (const file of this.edits.keys()) if (!same(file)) this.edits.delete(file);
  }

  sent() {
    this.message = null;
    this.comments = [];
    this.open = null;
  }
}

const drafts: Record<ProposalId, { draft: Draft; base: Base }> = {};

export function draftOf({ id, revision, files }: Review) {
  const now = { revision, texts: Object.fromEntries(files.map(({ path, text }) => [path, text])) };
  const { draft, base } = drafts[id] ?? { draft: new Draft(), base: now };
  if (base.revision !== revision) draft.carry(base, now);
  drafts[id] = { draft, base: now };
  return draft;
}

/** Whether the reviewer has written something on a proposal that approving it would drop. */
export const hasUnsentWork = (id: ProposalId) => !!drafts[id]?.draft.leftOutOfApproval.length;
