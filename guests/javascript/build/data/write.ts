/** Lays out the files that `src/intl/schema.ts` describes. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LanguageIndex, Sections } from '../../src/intl/schema.ts';
import * as cldr from './cldr.ts';
import * as formatjs from './formatjs.ts';

/** Each comes with all its regions, and adds about 100 kB. */
const LANGUAGES =
  'ar bg ca cs da de el en es et fi fr he hi hr hu id it ja ko lt lv ms nb nl no pl pt ro ru sk sl sv th tr uk vi zh'.split(
    ' ',
  );

/** Their ordinary numbers or dates come out otherwise than in Node. */
const LEFT_OUT = ['fr-ML', 'fr-RW', 'hi-Latn', 'pt-CV', 'zh-Hans-MY'];

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The JSON merge patch (RFC 7386) that turns `base` into `wanted`. */
function patchFor(base: unknown, wanted: unknown): unknown {
  if (!isRecord(base) || !isRecord(wanted)) return wanted ?? null;
  const changed = Object.keys({ ...base, ...wanted }).filter((key) => !isDeepStrictEqual(base[key], wanted[key]));
  return Object.fromEntries(changed.map((key) => [key, patchFor(base[key], wanted[key])]));
}

function sectionsOf(name: string): Sections {
  return {
    dates: cldr.dates(name),
    zoneNames: cldr.zoneNames(name),
    irregularCurrencies: { codes: cldr.irregularCurrencies(name) },
    ...formatjs.sections(name),
  };
}

const parentOf = (tag: string) => tag.replace(/-\w+$/, '');

/** Adds the tags that mean one which is there: `de-DE` for `de`, and `zh-TW` for `zh-Hant-TW`. */
function addAliases(index: LanguageIndex, language: string): void {
  const alias = (tag: string, meant: string) => {
    const entry = index[meant];
    if (entry) index[tag] ??= entry;
  };
  for (const tag of cldr.defaultContent()) alias(tag, parentOf(tag));
  for (const tag of Object.keys(index)) {
    const short = `${language}-${cldr.regionIn(tag)}`;
    const [, script] = (cldr.likelySubtags()[short] ?? cldr.likelySubtags()[language] ?? '').split('-');
    if (cldr.regionIn(tag)) alias(short, `${language}-${script}-${cldr.regionIn(tag)}`);
  }
  if (language === 'no') alias('no-NO', 'no');
}

export async function writeData(folder: string): Promise<void> {
  const write = (name: string, content: string | object) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  };
  const parts = new Map<string, number>();
  const part = (value: unknown): number[] => {
    const text = JSON.stringify(value);
    if (text === '{}') return [];
    const number = parts.get(text) ?? parts.size;
    parts.set(text, number);
    return [number];
  };

  for (const language of LANGUAGES) {
    const base = sectionsOf(language);
    const index: LanguageIndex = {};
    const names = cldr
      .cldrLocales()
      .filter((name) => name.split('-')[0] === language && formatjs.hasLocale(name) && !LEFT_OUT.includes(name));
    for (const name of names) {
      const own = sectionsOf(name);
      const keys = Object.keys(own) as (keyof Sections)[];
      const lists = keys.map((key) => [key, [...part(base[key]), ...part(patchFor(base[key], own[key]))]]);
      const plurals = formatjs.hasLocale(name, 'PluralRules') ? name : language;
      write(`plurals/${plurals}.js`, formatjs.pluralRules(plurals));
      index[name] = { ...(Object.fromEntries(lists) as Record<keyof Sections, number[]>), plurals };
    }
    addAliases(index, language);
    write(`locales/${language}.json`, index);
  }
  for (const [text, number] of parts) write(`parts/${number}.json`, text);
  for (const name of Object.keys(formatjs.EXPORTS) as (keyof typeof formatjs.EXPORTS)[]) {
    write(`${name}.js`, await formatjs.library(name));
  }
  write('languages.json', LANGUAGES);
  write('zones.json', cldr.zones());
}
