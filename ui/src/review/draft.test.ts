import { expect, test } from 'vitest';
import type { FileDiff } from '../backend/types';
import { carryEdit } from './carry';
import { Draft } from './draft.svelte';

/** A file with one letter on each line. */
const text = (letters: string) => [...letters].map((letter) => `${letter}\n`).join('');

function revision(number: number, files: Record<string, string>) {
  const diff = ([path, letters]: [string, string]): FileDiff => ({
    path,
    text: text(letters),
    status: 'added',
    binary: false,
    lines: [],
  });
  return { revision: number, files: Object.entries(files).map(diff) };
}

function draftOn(files: Record<string, string>) {
  const draft = new Draft();
  draft.rebase(revision(1, files));
  return draft;
}

const restarted = (draft: Draft) => new Draft(JSON.parse(JSON.stringify(draft.saved)));

test.each([
  ['the file is the same', 'abc', 'aXc', 'abc', 'aXc'],
  ['lines were added above', 'abcde', 'abcXe', '12abcde', '12abcXe'],
  ['another part changed', 'abcdefg', 'Xbcdefg', 'abcdefY', 'XbcdefY'],
  ['two edits moved apart', 'abcdefgh', 'XbcdefgY', 'abcd12efgh', 'Xbcd12efgY'],
  ['the author made the same change', 'abc', 'aXc', 'aXc', 'aXc'],
  ['the same line changed', 'abc', 'aXc', 'aYc', null],
  ['the next line changed', 'abcd', 'aXcd', 'abYd', null],
  ['its lines changed, and a later place looks like them', 'abc123abc', 'aXc123abc', 'aYc123abc', null],
])('an edit, when %s', (_, before, edited, after, wanted) => {
  expect(carryEdit(text(before), text(edited), text(after))).toBe(wanted && text(wanted));
});

test('a comment follows its line, and joins the message once the line has gone', () => {
  const draft = draftOn({ 'code.py': 'abc', 'notes.txt': 'n' });
  draft.write('Two things.');
  draft.comments.push(
    { key: '1', file: 'code.py', line: 1, text: 'Moved.' },
    { key: '2', file: 'code.py', line: 3, text: 'Changed.' },
    { key: '3', file: 'notes.txt', line: 1, text: 'Removed.' },
  );
  const later = restarted(draft);
  later.rebase(revision(2, { 'code.py': '12abX' }));
  expect(later.written).toEqual([{ file: 'code.py', line: 3, text: 'Moved.' }]);
  expect(later.message).toBe('Two things.\ncode.py:3 in revision 1: Changed.\nnotes.txt:1 in revision 1: Removed.');
});

test('an edit that does not fit is kept whole, through later revisions, until the reviewer takes or drops it', () => {
  const draft = draftOn({ 'code.py': 'abc' });
  draft.edits.set('code.py', text('aXc'));
  draft.rebase(revision(2, { 'code.py': 'aYc' }));
  const later = restarted(draft);
  later.rebase(revision(3, { 'code.py': 'aZc' }));
  expect(later.edits.size).toBe(0);
  expect(later.conflicts).toEqual([{ path: 'code.py', revision: 1, text: text('aXc') }]);
  expect(later.leftOutOfApproval).toEqual(['Approving leaves out your unsaved edit.']);

  later.conflicts.forEach((conflict) => later.resolve(conflict, true));
  expect([later.conflicts, [...later.edits]]).toEqual([[], [['code.py', text('aXc')]]]);
});

test('a draft stores only the files that it is about, and nothing once it is empty', () => {
  const draft = draftOn({ 'code.py': 'abc', 'large.txt': 'xyz' });
  draft.add('large.txt', 1);
  expect(draft.saved).toBeNull();
  draft.edits.set('code.py', text('aXc'));
  expect(draft.saved?.texts).toEqual([['code.py', text('abc')]]);
  draft.rebase(revision(2, { 'code.py': 'aXc' }));
  expect(draft.saved).toBeNull();
});
