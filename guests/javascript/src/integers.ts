/** Keeps JSON's integers from being rounded without a word. */

import { failure } from './errors.ts';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Throws if `json`, which must be valid, holds an integer whose digits change when it becomes a number. */
export function refuseRoundedIntegers(json: string, source: string): void {
  if (!/\d{16}/.test(json)) return;
  for (const [token] of json.matchAll(STRING_OR_NUMBER)) {
    if (!/^-?\d{16,}$/.test(token) || String(Number(token)) === token) continue;
    throw failure(
      'OUT_OF_RANGE',
      `${source} holds the integer ${token}, which JavaScript would round.`,
      "Have it sent as a string, read it from a response's text, or use the python runtime.",
    );
  }
}
