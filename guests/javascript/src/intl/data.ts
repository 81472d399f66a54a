/** Reads locale data and libraries from `/javascript`, each when it is first needed. */

import { readSource } from '../modules/sources.ts';
import type { LanguageIndex, Sections, Zones } from './schema.ts';

const evaluateGlobally = globalThis.eval;
const parsed = new Map<string, unknown>();

function read(name: string): string {
  const text = readSource(`/javascript/${name}`);
  if (text === undefined) throw new Error(`The locale data lacks ${name}.`);
  return text;
}

function cached<T>(key: string, make: () => T): T {
  if (!parsed.has(key)) parsed.set(key, make());
  return parsed.get(key) as T;
}

const json = <T>(name: string) => cached(name, () => JSON.parse(read(name)) as T);

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Applies a JSON merge patch (RFC 7386), and leaves `target` as it is. */
function patched(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch) || !isRecord(target)) return patch;
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) Reflect.deleteProperty(result, key);
    else result[key] = patched(result[key], value);
  }
  return result;
}

export const languages = () => json<string[]>('languages.json');
export const zones = () => json<Zones>('zones.json');

/** Undefined if there is no data for the tag. */
export function localeEntry(tag: string): LanguageIndex[string] | undefined {
  const [language = ''] = tag.split('-');
  return languages().includes(language) ? json<LanguageIndex>(`locales/${language}.json`)[tag] : undefined;
}

export function section<Name extends keyof Sections>(tag: string, name: Name): Sections[Name] {
  return cached(`${tag} ${name}`, () => {
    const parts = (localeEntry(tag)?.[name] ?? []).map((part) => json(`parts/${part}.json`));
    return parts.reduce(patched) as Sections[Name];
  });
}

/** Runs a script of FormatJS's, which takes `intl` for the global `Intl`. Gives its export, if it has one. */
export function runScript(name: string, intl: object): unknown {
  const script = evaluateGlobally(`(function (globalThis, Intl, module) {${read(name)}\n})`) as (
    ...args: object[]
  ) => void;
  const module = { exports: undefined };
  script(Object.create(globalThis, { Intl: { value: intl } }) as object, intl, module);
  return module.exports;
}
