// The audit's actions as people read them.

import type { Source, JsonValue } from '../backend/types';
import type { Tone } from '../design/tone';
import { inline, isObject } from '../text/json';
import { shortDigest } from '../text/units';

export const GROUPS = {
  Decisions: ['approve', 'reject', 'request_changes', 'reopen', 'accept_idea', 'undo', 'waive', 'rollback'],
  Proposals: ['propose', 'withdraw', 'displace'],
  Calls: ['call', 'trial', 'revert', 'rate'],
  'Held calls': ['allow_call', 'deny_call'],
  Denials: ['deny', 'deny_call'],
  Access: ['grant', 'revoke', 'enable', 'disable'],
  Removals: ['remove', 'erase'],
  Settings: ['setting', 'secret', 'token', 'trust', 'restore'],
  Notices: ['notify'],
};

const TONES: Record<string, Tone> = {
  approve: 'good',
  accept_idea: 'good',
  propose: 'accent',
  reject: 'bad',
  deny: 'bad',
  allow_call: 'good',
  deny_call: 'bad',
  revert: 'warn',
  erase: 'bad',
  remove: 'warn',
  request_changes: 'warn',
  waive: 'warn',
  rollback: 'warn',
  grant: 'warn',
  trial: 'warn',
  displace: 'warn',
};

export const toneOfAction = (action: string): Tone => TONES[action] ?? 'neutral';

/** These say how it went or why, so they come first, and need no label. */
const TELLING = ['status', 'code', 'error', 'message', 'reason'];

const SOURCES: Record<Source, string> = {
  spec: 'sent by its author',
  folder: 'from a folder',
  watcher: 'saved in a watched folder',
  pack: 'from a pack',
  reviewer: 'edited by a reviewer',
  merge: 'merged with the live version',
  template: 'from a template',
  model: 'written by the model',
  import: 'imported',
  context: 'from a context.yaml',
  upstream: 'from an MCP server',
  team: 'from the team',
};

function labelled(key: string, text: string) {
  if (key !== 'door') return `${key.replaceAll('_', ' ')} ${text}`;
  return Object.hasOwn(SOURCES, text) ? SOURCES[text as Source] : `from ${text}`;
}

/** An entry's detail on one line, without what is empty. The digest says least to a reader, so it comes last. */
export function gist(detail: JsonValue): string {
  if (!isObject(detail)) return detail === null ? '' : inline(detail);
  const { digest, ...rest } = detail;
  const members = Object.entries(rest)
    .filter(([, value]) => !['null', '""', '[]', '{}'].includes(inline(value)))
    .map(([key, value]) => ({ key, text: typeof value === 'string' ? value : inline(value) }));
  return [
    ...members.filter(({ key }) => TELLING.includes(key)).map(({ text }) => text),
    ...members.filter(({ key }) => !TELLING.includes(key)).map(({ key, text }) => labelled(key, text)),
    ...(typeof digest === 'string' ? [shortDigest(digest)] : []),
  ].join(' · ');
}
