// Where two effects differ: a part of the address, a key of the body, a header, or lines of a file.

import { diffArrays } from 'diff';
import type { Effect, JsonValue } from '../backend/types';
import { inline, isObject } from '../text/json';
import { describe, payloadText } from './describe';

export interface Piece {
  text: string;
  marked: boolean;
}

/** One effect of a pair, with what the other lacks marked. */
export interface Marks {
  verb: boolean;
  target: Piece[];
  details: { label: string; pieces: Piece[] }[];
}

type Side = 'before' | 'after';

/** A value up to this length is shown whole. In a longer one, what is the same gives way to `…`. */
const SHORT = 120;
const CONTEXT = 32;
/** Bounds the time of a diff. Beyond it, all between the common start and the common end is marked. */
const MAX_EDITS = 200;

const plain = (text: string): Piece => ({ text, marked: false });
const marked = (text: string): Piece => ({ text, marked: true });
const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_]+|[^]/gu) ?? [];
const addressParts = (text: string) => text.match(/[^/?& ]+|[^]/g) ?? [];
const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function markMiddle(own: string[], other: string[]): Piece[] {
  const shared = Math.min(own.length, other.length);
  let start = 0;
  while (start < shared && own[start] === other[start]) start++;
  let end = 0;
  while (start + end < shared && own.at(-1 - end) === other.at(-1 - end)) end++;
  const part = (from: number, to?: number) => own.slice(from, to).join('');
  return [plain(part(0, start)), marked(part(start, own.length - end)), plain(part(own.length - end))];
}

function markTokens(own: string[], other: string[], side: Side): Piece[] {
  // Both sides are cut by the same diff, so that they agree on what is common.
  const [before, after] = side === 'before' ? [own, other] : [other, own];
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return markMiddle(own, other);
  return changes
    .filter(({ added, removed }) => (side === 'before' ? !added : !removed))
    .map(({ value, added, removed }) => ({ text: value.join(''), marked: added || removed }));
}

/** Keeps only the ends of an unmarked text that touch a difference. */
function elide(pieces: Piece[], shorten: (text: string, first: boolean, last: boolean) => string): Piece[] {
  return pieces.map((piece, at) =>
    piece.marked ? piece : plain(shorten(piece.text, at === 0, at === pieces.length - 1)),
  );
}

function shortenWords(text: string, first: boolean, last: boolean) {
  if (text.length <= 2 * CONTEXT) return text;
  return `${first && !last ? '' : text.slice(0, CONTEXT)}…${last && !first ? '' : text.slice(-CONTEXT)}`;
}

function shortenLines(text: string, first: boolean, last: boolean) {
  const lines = linesOf(text).map((line) => shortenWords(line, true, true));
  if (lines.length <= 2) return lines.join('');
  return `${first && !last ? '' : lines[0]}…\n${last && !first ? '' : lines.at(-1)}`;
}

function markText(own: string, other: string, side: Side): Piece[] {
  if ([own, other].some((text) => text.trimEnd().includes('\n'))) {
    return elide(markTokens(linesOf(own), linesOf(other), side), shortenLines);
  }
  const pieces = markTokens(wordsOf(own), wordsOf(other), side);
  return own.length > SHORT ? elide(pieces, shortenWords) : pieces;
}

function same(one: JsonValue | undefined, other: JsonValue | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return one === other;
  const [own, others] = [Object.entries(one), new Map(Object.entries(other))];
  return (
    Array.isArray(one) === Array.isArray(other) &&
    own.length === others.size &&
    own.every(([key, value]) => same(value, others.get(key)))
  );
}

function markJson(own: JsonValue, other: JsonValue, side: Side, brief: boolean): Piece[] {
  if (typeof own === 'string' && typeof other === 'string' && own.length > CONTEXT) {
    return markText(inline(own), inline(other), side);
  }
  const lists = Array.isArray(own) && Array.isArray(other);
  if (!lists && !(isObject(own) && isObject(other))) return [marked(inline(own))];

  const others = new Map<string, JsonValue>(Object.entries(other));
  const members: Piece[][] = [];
  for (const [key, value] of Object.entries<JsonValue>(own)) {
    const name = lists ? '' : `${JSON.stringify(key)}: `;
    const partner = others.get(key);
    if (partner === undefined) members.push([marked(name + inline(value))]);
    else if (!same(value, partner)) members.push([plain(name), ...markJson(value, partner, side, brief)]);
    else if (!brief) members.push([plain(name + inline(value))]);
    else if (members.at(-1)?.[0]?.text !== '…') members.push([plain('…')]);
  }
  const listed = members.flatMap((member, at) => (at ? [plain(', '), ...member] : member));
  return [plain(lists ? '[' : '{'), ...listed, plain(lists ? ']' : '}')];
}

function markValue(own: JsonValue, other: JsonValue | undefined, side: Side): Piece[] {
  if (other === undefined || typeof own !== typeof other) return [marked(payloadText(own))];
  if (same(own, other)) return [plain(shortenWords(payloadText(own), true, true))];
  if (typeof own === 'string' && typeof other === 'string') return markText(own, other, side);
  return markJson(own, other, side, Math.max(inline(own).length, inline(other).length) > SHORT);
}

function markHeaders(own: Effect, other: Effect, side: Side): Marks['details'] {
  if (own.kind !== 'request' || other.kind !== 'request') return [];
  const others = new Map(Object.entries(other.headers));
  return Object.entries(own.headers).flatMap(([name, value = '']) => {
    const partner = others.get(name);
    if (partner === value) return [];
    const pieces =
      partner === undefined ? [marked(`${name}: ${value}`)] : [plain(`${name}: `), ...markText(value, partner, side)];
    return [{ label: 'header', pieces }];
  });
}

/** `fields` are those that the core found to differ. */
export function marksOf(own: Effect, other: Effect, fields: string[], side: Side): Marks {
  const [shown, partner] = [describe(own), describe(other)];
  // The order and the encoding of a query do not count.
  const sameAddress = own.kind === 'request' && other.kind === 'request' && !fields.includes('url');
  const details = markHeaders(own, other, side);
  if (shown.payload !== undefined) {
    details.push({ label: '', pieces: markValue(shown.payload, partner.payload, side) });
  } else if ('digest' in own && own.digest && fields.includes('digest')) {
    details.push({ label: 'digest', pieces: [marked(own.digest)] });
  }
  return {
    verb: shown.verb !== partner.verb,
    target: sameAddress
      ? [plain(shown.target)]
      : markTokens(addressParts(shown.target), addressParts(partner.target), side),
    details,
  };
}

/** What an effect sends or writes, where there is no other to compare it with. `exact` keeps a request's address whole. */
export function unmarked(effect: Effect, exact = false): Marks {
  const { target: brief, payload } = describe(effect);
  const target = exact && effect.kind === 'request' ? effect.url : brief;
  const details: Marks['details'] = payload === undefined ? [] : [{ label: '', pieces: [plain(payloadText(payload))] }];
  return { verb: false, target: [plain(target)], details };
}

/** The start of the pieces as one text with the ranges of its marks. `cut` says that there is more. */
export function clip(pieces: Piece[], length: number, lines: number) {
  const whole = pieces
    .map(({ text }) => text)
    .join('')
    .replace(/\n$/, '');
  const text = whole
    .slice(0, length)
    .replace(/[\uD800-\uDBFF]$/, '')
    .split('\n', lines)
    .join('\n');
  const ranges: [number, number][] = [];
  let at = 0;
  for (const piece of pieces) {
    if (piece.marked && piece.text && at < text.length) ranges.push([at, at + piece.text.length]);
    at += piece.text.length;
  }
  return { text, ranges, cut: text.length < whole.length };
}
