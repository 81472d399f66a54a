// JSON values as people read them.

import { readJson, writeJson } from '../backend/json';
import type { JsonValue } from '../backend/types';

export type JsonObject = Record<string, JsonValue>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined for text that is not JSON. */
export function parseJson(text: string): JsonValue | undefined {
  try {
    return readJson(text) as JsonValue;
  } catch {
    return undefined;
  }
}

/** On one line, with a space after each comma and colon. */
export function inline(value: JsonValue | undefined): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isObject(value)) return writeJson(value);
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${inline(member)}`);
  return `{${members.join(', ')}}`;
}

/** On one line if that is short, else indented. */
export function pretty(value: JsonValue | undefined): string {
  const line = inline(value);
  return line.length <= 60 ? line : writeJson(value, 2);
}

/** A call's arguments as `text: "1h", exact: true`. */
export function argumentList(args: JsonValue): string {
  if (!isObject(args)) return inline(args);
  return Object.entries(args)
    .map(([name, value]) => `${name}: ${inline(value)}`)
    .join(', ');
}
