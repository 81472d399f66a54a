// Passes the library's changes on to whatever is on the screen.

import { backend } from '../backend';
import type { Connection } from '../backend/backend';
import type { Change, ChangeKind } from '../backend/types';

export type ChangeFilter = (change: Change) => boolean;

const KINDS: ChangeKind[] = [
  'proposal',
  'tool',
  'run',
  'settings',
  'gap',
  'rating',
  'knowledge',
  'search',
  'conversation',
  'task',
  'held',
];
const EVERYTHING = KINDS.map((kind) => ({ kind, key: '' }));

let subscribers: { filter: ChangeFilter; notify: (changes: Change[]) => void }[] = [];

export const connection = $state<{ state: Connection }>({ state: 'connecting' });

export const anyOf =
  (...kinds: ChangeKind[]): ChangeFilter =>
  (change) =>
    kinds.includes(change.kind);

export const concerns = (change: Change, kind: ChangeKind, key: string | number | null) =>
  change.kind === kind && (change.key === '' || change.key === String(key));

export function onChange(filter: ChangeFilter, notify: (changes: Change[]) => void): () => void {
  const subscriber = { filter, notify };
  subscribers = [...subscribers, subscriber];
  return () => (subscribers = subscribers.filter((other) => other !== subscriber));
}

function publish(changes: Change[]) {
  for (const { filter, notify } of subscribers) if (changes.some(filter)) notify(changes.filter(filter));
}

export function followChanges(): () => void {
  return backend.follow({
    changes: publish,
    connection(state) {
      if (state === connection.state) return;
      connection.state = state;
      // Nobody heard what was written before the stream opened.
      if (state === 'connected') publish(EVERYTHING);
    },
  });
}
