/** JSON values that the host keeps: `state` for one tool, and `conversation` for all in one. They are copies. */

import { ask, askForData } from '../host.ts';
import { plain } from '../plain.ts';

function checked(key: unknown): string {
  if (typeof key !== 'string') throw new TypeError(`A state key must be a string, not ${typeof key}.`);
  return key;
}

function store(scope: { shared?: true }) {
  const find = (key: string): { value: unknown } | null =>
    askForData(`state[${JSON.stringify(key)}]`, 'state_get', { key: checked(key), ...scope });
  return {
    get: (key: string, fallback?: unknown): unknown => (find(key) ?? { value: fallback }).value,
    has: (key: string): boolean => ask('state_get', { key: checked(key), ...scope }) !== null,
    set(key: string, value: unknown): void {
      ask('state_set', { key: checked(key), value: plain(value, `state[${JSON.stringify(key)}]`), ...scope });
    },
    delete(key: string): void {
      ask('state_delete', { key: checked(key), ...scope });
    },
    keys: (): string[] => ask('state_keys', scope),
  };
}

export const state = store({});
export const conversation = store({ shared: true });
