// An effect in words, and how much it matters.

import type { ChangedEffects, Changes, Effect, EffectDifference, JsonValue } from '../backend/types';
import { inline } from '../text/json';
import { bytes, count } from '../text/units';

/** From the quietest to the loudest. `unknown` is what the host did not see or did not list. */
const WEIGHTS = ['read', 'change', 'unknown', 'delete'] as const;
export type Weight = (typeof WEIGHTS)[number];

export interface Description {
  verb: string;
  target: string;
  weight: Weight;
  /** What it sends or writes. */
  payload?: JsonValue;
  note?: string;
}

type FileEffect = Extract<Effect, { kind: 'create' | 'change' | 'delete' }>;

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];

export const shortPath = (path: string) => path.replace(/^\$PROJECT\//, '');
const fileName = ({ path, folder }: FileEffect) => shortPath(path) + (folder ? '/' : '');

function fileSize({ folder, size, digest }: FileEffect) {
  // While a call runs, a file is told of before its size is known.
  if (folder || (!size && digest === null)) return undefined;
  return size < 1024 ? count(size, 'byte') : bytes(size);
}

export function describe(effect: Effect): Description {
  switch (effect.kind) {
    case 'request':
      return {
        verb: effect.method,
        target: effect.url.replace(/^https:\/\//, ''),
        weight: effect.method === 'DELETE' ? 'delete' : READING_METHODS.includes(effect.method) ? 'read' : 'change',
        payload: effect.body ?? undefined,
        note: effect.status === null ? 'no response' : `status ${effect.status}`,
      };
    case 'create':
    case 'change':
      return {
        verb: effect.kind === 'create' ? 'Creates' : 'Changes',
        target: fileName(effect),
        weight: 'change',
        payload: effect.text || undefined,
        note: fileSize(effect),
      };
    case 'delete':
      return { verb: 'Deletes', target: fileName(effect), weight: 'delete', note: fileSize(effect) };
    case 'rename':
      return { verb: 'Renames', target: `${shortPath(effect.path)} → ${shortPath(effect.to)}`, weight: 'change' };
    case 'connect':
      if (!/^wss?:/.test(effect.address))
        return { verb: 'Connects to', target: effect.address, weight: 'change', note: 'raw TCP' };
      return effect.sent.length
        ? { verb: 'Sends to', target: effect.address, weight: 'change', payload: effect.sent, note: 'WebSocket' }
        : { verb: 'Listens to', target: effect.address, weight: 'read', note: 'WebSocket' };
    case 'call':
      return { verb: 'Calls', target: effect.tool, weight: heaviest(effect.effects), payload: effect.args };
    case 'state': {
      const target = `${effect.shared ? 'shared state' : 'its state'} ${effect.key}`;
      return effect.deleted
        ? { verb: 'Deletes', target, weight: 'delete' }
        : { verb: 'Sets', target, weight: 'change', payload: effect.value };
    }
    case 'knowledge':
      return effect.deleted === null
        ? { verb: 'Adds', target: `to the collection ${effect.collection}`, weight: 'change', payload: effect.added }
        : { verb: 'Deletes', target: `${effect.deleted} from the collection ${effect.collection}`, weight: 'delete' };
    case 'model':
      return { verb: 'Asks', target: 'the model', weight: 'read', payload: effect.prompt };
    case 'more':
      return { verb: 'Not listed', target: count(effect.count, 'more effect'), weight: 'unknown' };
    case 'unseen':
      return { verb: 'Not seen', target: effect.what, weight: 'unknown' };
  }
}

export const weightOf = (effect: Effect) => describe(effect).weight;
const rank = (effects: Effect[]) => Math.max(0, ...effects.map((effect) => WEIGHTS.indexOf(weightOf(effect))));
export const heaviest = (effects: Effect[]): Weight => WEIGHTS[rank(effects)] ?? 'read';

/** Sorts by the weight of each item's effects, and keeps the order among equals. */
export const heaviestFirst = <T>(items: T[], effectsOf: (item: T) => Effect[]) =>
  items
    .map((item) => ({ item, rank: rank(effectsOf(item)) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ item }) => item);

/** Such as `POST tracker/tickets` or `deletes logs/a.tmp`. */
export function phrase(effect: Effect): string {
  const { verb, target } = describe(effect);
  return `${effect.kind === 'request' ? verb : verb.toLowerCase()} ${target}`;
}

/** Text as it is, and anything else as JSON. */
export const payloadText = (payload: JsonValue) => (typeof payload === 'string' ? payload : inline(payload));

/** Each effect, followed by those of the tool that it called. */
export const flatten = (effects: Effect[], depth = 0): { effect: Effect; depth: number }[] =>
  effects.flatMap((effect) => [
    { effect, depth },
    ...(effect.kind === 'call' ? flatten(effect.effects, depth + 1) : []),
  ]);

const ACTIVITIES = ['deletes', 'sends', 'writes', 'calls', 'reads'] as const;

function activityOf(effect: Effect): (typeof ACTIVITIES)[number] | null {
  if (effect.kind === 'call') return 'calls';
  const weight = weightOf(effect);
  if (weight === 'change') return effect.kind === 'request' || effect.kind === 'connect' ? 'sends' : 'writes';
  return weight === 'delete' ? 'deletes' : weight === 'read' ? 'reads' : null;
}

/** The kinds of thing that these effects do, the gravest first. */
export function activities(effects: Effect[]) {
  const found = new Set(flatten(effects).map(({ effect }) => activityOf(effect)));
  return ACTIVITIES.filter((activity) => found.has(activity));
}

export interface Pair {
  /** Undefined for an effect that is new. */
  before?: Effect;
  /** Undefined for one that is gone. */
  after?: Effect;
  fields: EffectDifference['fields'];
}

/** The effects that differ, with the gravest of the new ones first. */
export function pairsOf(call: ChangedEffects): Pair[] {
  const pairs = call.differences.map(({ before, after, fields }) => ({
    before: before === null ? undefined : call.before[before],
    after: after === null ? undefined : call.after[after],
    fields,
  }));
  return heaviestFirst(pairs, ({ after }) => (after ? [after] : []));
}

/** What a call does that it did not do before. An effect that was only altered is not among these. */
export const addedEffects = (call: ChangedEffects) =>
  pairsOf(call).flatMap(({ before, after }) =>
    after && (!before || weightOf(before) !== weightOf(after)) ? [after] : [],
  );

/** The core leaves out generated calls that repeat a difference, and counts them. */
export const callsChanged = ({ effects, effects_unlisted }: Changes) =>
  count(effects.length + effects_unlisted, 'call');

/** The gravest way in which these calls changed, in two words at most. */
export function changeInBrief(calls: ChangedEffects[]): { text: string; grave: boolean } {
  const [gravest] = activities(calls.flatMap(addedEffects));
  return { text: gravest ? `${gravest} more` : 'changed', grave: gravest === 'deletes' };
}
