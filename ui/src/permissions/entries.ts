// A set of permissions as a list of entries, which the core writes as `net: api.example.com`.

import type { Permission, PermissionKind, Permissions } from '../backend/types';

export const KINDS: Record<PermissionKind, { verb: string; noun: string }> = {
  read: { verb: 'Read from', noun: 'Reads files' },
  write: { verb: 'Write to', noun: 'Writes files' },
  create: { verb: 'Only create in', noun: 'Creates files' },
  net: { verb: 'Connect to', noun: 'Network' },
  tcp: { verb: 'Open raw TCP to', noun: 'Raw TCP' },
  secrets: { verb: 'Send the secret', noun: 'Secrets' },
  reveal: { verb: 'See the value of the secret', noun: 'Sees secrets' },
  tools: { verb: 'Call the tool', noun: 'Calls tools' },
  knowledge: { verb: 'Search the collection', noun: 'Knowledge' },
  model: { verb: 'Ask the model', noun: 'Model' },
  native: { verb: 'Run as a process on this machine', noun: 'Native' },
  history: { verb: 'Read the conversation that calls it', noun: 'Conversation' },
};

/** A kind that is either on or off, and names nothing. */
export const isSwitch = (kind: PermissionKind) => kind === 'model' || kind === 'native' || kind === 'history';

/** A network rule that starts with its methods reads as what may be sent. */
export const verbOf = ({ kind, value }: Permission) =>
  kind === 'net' && /^[A-Z,]+ /.test(value) ? 'Send' : KINDS[kind].verb;

export const written = ({ kind, value }: Permission) => `${kind}: ${value}`;

export const includes = (entries: Permission[], entry: Permission) => entries.map(written).includes(written(entry));

/** In any order. */
export const sameEntries = (a: Permission[], b: Permission[]) =>
  a.every((entry) => includes(b, entry)) && b.every((entry) => includes(a, entry));

/** What a person added to a tool's declared permissions, and took from them, in this library. */
export interface Overrides {
  granted: Permission[];
  revoked: Permission[];
}

export function parseEntry(text: string): Permission {
  const colon = text.indexOf(': ');
  return { kind: text.slice(0, colon) as PermissionKind, value: text.slice(colon + 2) };
}

export function entriesOf(set: Permissions): Permission[] {
  const secrets = Object.entries(set.secrets).flatMap(([name, hosts = []]) => hosts.map((to) => `${name} to ${to}`));
  const on = (given: boolean) => (given ? ['true'] : []);
  const values = { ...set, secrets, model: on(set.model), native: on(set.native), history: on(set.history) };
  return (Object.keys(KINDS) as PermissionKind[]).flatMap((kind) => values[kind].map((value) => ({ kind, value })));
}

export function setOf(entries: Permission[]): Permissions {
  const of = (wanted: PermissionKind) => entries.filter(({ kind }) => kind === wanted).map(({ value }) => value);
  const secrets = new Map<string, string[]>();
  for (const [name = '', host = ''] of of('secrets').map((value) => value.split(' to '))) {
    secrets.set(name, [...(secrets.get(name) ?? []), host]);
  }
  return {
    read: of('read'),
    write: of('write'),
    create: of('create'),
    net: of('net'),
    tcp: of('tcp'),
    secrets: Object.fromEntries(secrets),
    reveal: of('reveal'),
    tools: of('tools'),
    knowledge: of('knowledge'),
    model: of('model').length > 0,
    native: of('native').length > 0,
    history: of('history').length > 0,
  };
}

/** Each permission as a line of plain text, with those marked that this library granted. */
export const reachInWords = (set: Permissions, granted: Permission[]) =>
  entriesOf(set).map((entry) => {
    const what = isSwitch(entry.kind) ? KINDS[entry.kind].verb : `${verbOf(entry)} ${entry.value}`;
    return includes(granted, entry) ? `${what} (granted here)` : what;
  });
