// Held calls, and a tool's setting for them, in words.

import type { Ask, Effect } from '../backend/types';
import { flatten, phrase } from '../effects/describe';
import { count } from '../text/units';

/** How many calls a tool asks about while it is on probation. */
export const FIRST_CALLS = 5;

/** Completes "Ask me first: …". */
export function askInWords(ask: Ask): string {
  if (typeof ask === 'string') return ask === 'off' ? 'never' : 'always';
  return ask.calls === 1 ? 'for the next call' : `for the next ${count(ask.calls, 'call')}`;
}

const FILE_KINDS = ['delete', 'change', 'rename', 'create'] as const;

function otherIntent(effect: Effect): string | null {
  switch (effect.kind) {
    case 'request':
      return `send a ${effect.method} request`;
    case 'connect':
      return effect.sent.length ? 'send a message' : 'open a connection';
    case 'call':
      return effect.effects.length ? null : `call ${effect.tool}`;
    case 'state':
      return 'change stored state';
    case 'knowledge':
      return `change the collection ${effect.collection}`;
    case 'more':
      return `do ${count(effect.count, 'more thing')}`;
    case 'unseen':
      return 'do what Toolcrib cannot see';
    default:
      return null;
  }
}

function fileIntents(effects: Effect[]): string[] {
  return FILE_KINDS.flatMap((kind) => {
    const alike = effects.filter((effect) => effect.kind === kind);
    const folders = alike.filter((effect) => 'folder' in effect && effect.folder).length;
    const files = alike.length - folders;
    const things = [...(files ? [count(files, 'file')] : []), ...(folders ? [count(folders, 'folder')] : [])];
    return things.length ? `${kind} ${things.join(' and ')}` : [];
  });
}

/** Completes "It wants to …", with deletions first. */
export function intentOf(effects: Effect[]): string {
  const all = flatten(effects).map(({ effect }) => effect);
  const intents = [...fileIntents(all), ...new Set(all.flatMap((effect) => otherIntent(effect) ?? []))];
  const last = intents.pop() ?? 'go on';
  return intents.length ? `${intents.join(', ')} and ${last}` : last;
}

/** The one effect by its target, or else what they all come to. */
export function gistOf(effects: Effect[]): string {
  const [only, ...others] = effects;
  return only && !others.length ? phrase(only) : intentOf(effects);
}

export function timeLeft(until: number, now: number): string {
  const seconds = Math.max(0, Math.ceil((until - now) / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
}
