/** Reads what the guest needs of dates and time zones from CLDR's JSON. */

import { createRequire } from 'node:module';
import type { Dates, HourCycle, MetazoneUse, Style, ZoneName, ZoneNames, Zones } from '../../src/intl/schema.ts';

interface Tree {
  [key: string]: Tree | string;
}

const require = createRequire(import.meta.url);
const STYLES: Style[] = ['full', 'long', 'medium', 'short'];
const HOUR_CYCLES: Record<string, HourCycle> = { h: 'h12', H: 'h23', K: 'h11', k: 'h24' };
/** By pattern letter, the fields that can be appended to a pattern with no label. */
const APPENDED = { G: 'Era', y: 'Year', E: 'Day-Of-Week', v: 'Timezone' };

/** The value at a path of keys, in which a slash separates them. */
export function at<T = Tree>(tree: unknown, path: string): T {
  return path.split('/').reduce((inner, key) => (inner as Tree | undefined)?.[key], tree) as T;
}

export const supplemental = <T = Tree>(file: string, path = file) =>
  at<T>(require(`cldr-core/supplemental/${file}.json`), `supplemental/${path}`);
export const ofLocale = <T = Tree>(name: string, file: string, path: string, from = 'dates') =>
  at<T>(require(`cldr-${from}-full/main/${name}/${file}.json`), `main/${name}/${path}`);

export function mapValues<From, To>(
  record: Record<string, From>,
  convert: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value, key)]));
}

/** Leaves out alternatives, and forms that depend on a count. */
function mainEntries(tree: Tree): Record<string, string> {
  return Object.fromEntries(Object.entries(tree).filter(([key]) => !key.includes('-'))) as Record<string, string>;
}

export const cldrLocales = () => at<string[]>(require('cldr-core/availableLocales.json'), 'availableLocales/full');
/** The locales that have no data but their parent's, such as `de-DE`. */
export const defaultContent = () => at<string[]>(require('cldr-core/defaultContent.json'), 'defaultContent');
export const likelySubtags = () => supplemental<Record<string, string>>('likelySubtags');
export const regionIn = (tag: string) => /-([A-Z]{2}|\d{3})\b/.exec(tag)?.[1];

function periodRules(name: string): Pick<Dates, 'periodOfHour' | 'hasNoon'> {
  const sets = supplemental<Record<string, Record<string, Record<string, string>>>>('dayPeriods', 'dayPeriodRuleSet');
  const rules = sets[name] ?? sets[name.split('-')[0] ?? ''] ?? {};
  const periodOfHour = Array.from({ length: 24 }, (_, hour) => {
    const found = Object.entries(rules).find(([, { _from = '', _before = '' }]) => {
      const [from, before] = [parseInt(_from), parseInt(_before)];
      return from < before ? from <= hour && hour < before : from <= hour || hour < before;
    });
    return found?.[0] ?? '';
  });
  return { periodOfHour, hasNoon: 'noon' in rules };
}

/** What depends on the region and not on the language. */
function conventions(name: string): Pick<Dates, 'hourCycle' | 'calendar'> {
  const [language = ''] = name.split('-');
  const region = regionIn(name) ?? regionIn(likelySubtags()[name] ?? likelySubtags()[language] ?? '') ?? '001';
  const hours = supplemental<Record<string, { _preferred: string }>>('timeData');
  const preferred = (hours[`${language}-${region}`] ?? hours[region])?._preferred ?? 'H';
  const [calendar = 'gregorian'] = supplemental<Record<string, string[]>>('calendarPreferenceData')[region] ?? [];
  return {
    hourCycle: HOUR_CYCLES[preferred] ?? 'h23',
    calendar: calendar.replace('gregorian', 'gregory'),
  };
}

function availableFormats(name: string): Record<string, string> {
  return mainEntries(ofLocale(name, 'ca-gregorian', 'dates/calendars/gregorian/dateTimeFormats/availableFormats'));
}

function parentWithData(name: string): string {
  const declared = supplemental<Record<string, string>>('parentLocales', 'parentLocales/parentLocale')[name];
  const parent = declared && declared !== 'und' ? declared : name.replace(/-\w+$/, '');
  return cldrLocales().includes(parent) ? parent : parentWithData(parent);
}

/** The skeletons whose patterns are not the parent's, and then those of each ancestor below the language. */
function regionalFormats(name: string): string[] {
  if (!name.includes('-')) return [];
  const parent = parentWithData(name);
  const [formats, inherited] = [availableFormats(name), availableFormats(parent)];
  const own = Object.keys(formats).filter((skeleton) => formats[skeleton] !== inherited[skeleton]);
  return [...new Set([...own.sort(), ...regionalFormats(parent)])].filter((skeleton) => skeleton in formats);
}

export function dates(name: string): Dates {
  const calendar = ofLocale(name, 'ca-gregorian', 'dates/calendars/gregorian');
  const numbers = ofLocale(name, 'numbers', 'numbers', 'numbers');
  const numberingSystem = at<string>(numbers, 'defaultNumberingSystem');
  const lists = (path: string) =>
    mapValues(at<Record<string, Record<string, string>>>(calendar, path), (names) => Object.values(names));
  const byContext = (key: string) => ({ format: lists(`${key}/format`), standAlone: lists(`${key}/stand-alone`) });
  const eras = (key: string) => Object.values(mainEntries(at(calendar, `eras/${key}`)));
  const byStyle = (path: string) =>
    Object.fromEntries(STYLES.map((style) => [style, at<string>(calendar, `${path}/${style}`)])) as Record<
      Style,
      string
    >;
  return {
    months: byContext('months'),
    days: byContext('days'),
    eras: { abbreviated: eras('eraAbbr'), wide: eras('eraNames'), narrow: eras('eraNarrow') },
    dayPeriods: mapValues(at<Record<string, Tree>>(calendar, 'dayPeriods/format'), mainEntries),
    ...periodRules(name),
    dateFormats: byStyle('dateFormats'),
    timeFormats: byStyle('timeFormats'),
    dateTimeFormats: byStyle('dateTimeFormats-atTime/standard'),
    availableFormats: availableFormats(name),
    regionalFormats: regionalFormats(name),
    appendItems: mapValues(APPENDED, (item) => at<string>(calendar, `dateTimeFormats/appendItems/${item}`)),
    ...conventions(name),
    numberingSystem,
    digits: supplemental<string>('numberingSystems', `numberingSystems/${numberingSystem}/_digits`),
    decimal: at<string>(numbers, `symbols-numberSystem-${numberingSystem}/decimal`),
  };
}

/** The currencies that the locale writes with a pattern or separators of their own, which FormatJS ignores. */
export function irregularCurrencies(name: string): string[] {
  const usual = ofLocale(name, 'numbers', 'numbers', 'numbers');
  const usualOf = {
    pattern: 'currencyFormats-numberSystem-latn/standard',
    decimal: 'symbols-numberSystem-latn/decimal',
    group: 'symbols-numberSystem-latn/group',
  };
  const currencies = ofLocale<Record<string, Tree>>(name, 'currencies', 'numbers/currencies', 'numbers');
  const differs = (own: Tree) =>
    Object.entries(usualOf).some(([key, path]) => key in own && own[key] !== at(usual, path));
  return Object.keys(currencies).filter((code) => differs(currencies[code] ?? {}));
}

/** Each zone in a tree of them, such as `America/Argentina/Salta`, with what the tree holds for it. */
function leaves<T>(tree: object, prefix = ''): [string, T][] {
  return Object.entries(tree).flatMap(([key, value]: [string, object]) =>
    Array.isArray(value) || '_type' in value ? [[prefix + key, value as T]] : leaves<T>(value, `${prefix}${key}/`),
  );
}

export function zoneNames(name: string): ZoneNames {
  type Given = Partial<Record<'long' | 'short', Record<string, string>>>;
  const all = ofLocale(name, 'timeZoneNames', 'dates/timeZoneNames');
  const names: Record<string, ZoneName> = {};
  for (const [id, given] of [
    ...leaves<Given>(at(all, 'zone')),
    ...Object.entries(at<Record<string, Given>>(all, 'metazone')),
  ]) {
    for (const length of ['long', 'short'] as const) {
      // CLDR writes three empty sets for a name that a locale does not inherit.
      const pair = ['standard', 'daylight'].map((kind) => given[length]?.[kind]?.replace('∅∅∅', '') ?? '');
      if (pair.some(Boolean)) names[id] = { ...names[id], [length]: pair };
    }
  }
  return { hourFormat: at<string>(all, 'hourFormat'), gmtFormat: at<string>(all, 'gmtFormat'), names };
}

function metazoneUse({ usesMetazone: use }: { usesMetazone: Record<string, string> }): MetazoneUse {
  const instant = (text?: string) => (text ? Date.parse(`${text.replace(' ', 'T')}Z`) : undefined);
  return {
    name: use._mzone ?? '',
    // ICU gives a zone no metazone before 1970.
    from: instant(use._from) ?? 0,
    to: instant(use._to),
    daylightOffset: use._dstOffset ? Number(use._dstOffset) * 3_600_000 : undefined,
  };
}

export function zones(): Zones {
  const ids = at<Record<string, { _alias?: string; _iana?: string }>>(
    require('cldr-bcp47/bcp47/timezone.json'),
    'keyword/u/tz',
  );
  const found: Zones = { canonical: {}, iana: {}, metazones: {} };
  for (const [key, { _alias, _iana }] of Object.entries(ids)) {
    const [id, ...others] = _alias?.split(' ') ?? [];
    if (!id || key === 'unk') continue;
    for (const name of [id, ...others]) found.canonical[name.toLowerCase()] = id;
    if (_iana) found.iana[id] = _iana;
  }
  const uses = leaves<Parameters<typeof metazoneUse>[0][]>(
    supplemental('metaZones', 'metaZones/metazoneInfo/timezone'),
  );
  for (const [id, list] of uses) found.metazones[id] = list.map(metazoneUse);
  return found;
}
