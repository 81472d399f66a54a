/** The one bridge to the host. */

import { passedOn, type ErrorFields } from './errors.ts';
import { refuseRoundedIntegers } from './integers.ts';

const exchange = host;
const { parse, stringify } = JSON;

/** Writes JSON that the host can read: it refuses lone surrogates. */
export function toWire(value: unknown): string {
  const text = stringify(value);
  if (!text.includes('\\ud')) return text;
  return stringify(value, (_, item: unknown) => (typeof item === 'string' ? item.toWellFormed() : item));
}

function unwrap<T>(text: string): T {
  const reply = parse(text) as { ok: T; error?: ErrorFields };
  if (reply.error) throw passedOn(reply.error);
  return reply.ok;
}

/** Gives the host's answer, or throws its error. `fields` must be plain data. */
export function ask<T = null>(op: string, fields?: object): T {
  return unwrap(exchange(toWire({ op, ...fields })));
}

/** As `ask`, for an answer that holds someone else's JSON. `source` is what an error calls it. */
export function askForData<T>(source: string, op: string, fields: object): T {
  const text = exchange(toWire({ op, ...fields }));
  const answer = unwrap<T>(text);
  refuseRoundedIntegers(text, source);
  return answer;
}
