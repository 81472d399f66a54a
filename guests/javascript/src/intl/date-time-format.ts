/**
 * `Intl.DateTimeFormat`, over CLDR's data.
 * FormatJS has one, but it picks other patterns than Node does for many ordinary options.
 */

import { unsupported } from '../errors.ts';
import { job } from '../job.ts';
import { section } from './data.ts';
import { formatParts, PART_TYPES, type Layout, type Part } from './date-fields.ts';
import { bestPattern, isField, joinPatterns, PATTERN_TOKEN } from './date-patterns.ts';
import { localeName, override, resolveLocale, supportedLocalesOf, type Locale } from './locales.ts';
import { choice, flagOption, textOption, toOptions, type Options } from './options.ts';
import type { Dates, HourCycle, Style } from './schema.ts';
import { findZone, type Zone } from './zone-names.ts';

const STYLES: Style[] = ['full', 'long', 'medium', 'short'];
const HOUR_LETTERS: Record<HourCycle, string> = { h11: 'K', h12: 'h', h23: 'H', h24: 'k' };
const numeric = (letter: string) => ({ numeric: letter, '2-digit': letter.repeat(2) });
const named = (letter: string) => ({ short: letter.repeat(3), long: letter.repeat(4), narrow: letter.repeat(5) });
/** For each option, the skeleton of each of its values. `j` stands for the hour. */
const COMPONENTS: Record<string, Record<string, string>> = {
  weekday: { ...named('E'), short: 'E' },
  era: named('G'),
  year: numeric('y'),
  month: { ...numeric('M'), ...named('M') },
  day: numeric('d'),
  dayPeriod: { ...named('B'), short: 'B' },
  hour: numeric('j'),
  minute: numeric('m'),
  second: numeric('s'),
  fractionalSecondDigits: { 1: 'S', 2: 'SS', 3: 'SSS' },
  timeZoneName: {
    short: 'z',
    long: 'zzzz',
    shortOffset: 'O',
    longOffset: 'OOOO',
    shortGeneric: 'v',
    longGeneric: 'vvvv',
  },
};

/** What a caller shows when the options name none of the fields that it cares for. */
const PURPOSES = {
  format: { fields: /[EyMdBjmsS]/, defaults: 'yMd', excludes: '' },
  toLocaleString: { fields: /[EyMdBjmsS]/, defaults: 'yMdjms', excludes: '' },
  toLocaleDateString: { fields: /[EyMd]/, defaults: 'yMd', excludes: 'timeStyle' },
  toLocaleTimeString: { fields: /[BjmsS]/, defaults: 'jms', excludes: 'dateStyle' },
};
export type Purpose = keyof typeof PURPOSES;

const tokensOf = (pattern: string): string[] => pattern.match(PATTERN_TOKEN) ?? [];
const isHour = (token: string) => /^[hHKk]/.test(token);

function readZone(options: Options): Zone {
  const name = textOption(options, 'timeZone');
  if (name === undefined) return findZone(job.time_zone) ?? { id: job.time_zone, iana: job.time_zone };
  const zone = findZone(name);
  if (!zone) throw new RangeError(`Invalid time zone specified: ${name}`);
  return zone;
}

function readHourCycle(options: Options, locale: Locale, dates: Dates): HourCycle {
  const cycles = Object.keys(HOUR_LETTERS) as HourCycle[];
  const hourCycle = override(locale, 'hc', choice(options, 'hourCycle', cycles));
  const hour12 = flagOption(options, 'hour12');
  if (hour12 === undefined) return choice({ hourCycle }, 'hourCycle', cycles) ?? dates.hourCycle;
  delete locale.keywords.hc;
  if (!hour12) return 'h23';
  return locale.tag.endsWith('-JP') ? 'h11' : 'h12';
}

function readSkeleton(options: Options): string {
  const runs = Object.entries(COMPONENTS).map(([name, runs]) => runs[choice(options, name, Object.keys(runs)) ?? '']);
  const skeleton = runs.join('');
  if (skeleton.includes('v')) throw unsupported('generic names of time zones', "Use timeZoneName: 'short' or 'long'.");
  return skeleton;
}

function styledPattern(dates: Dates, dateStyle: Style | undefined, timeStyle: Style | undefined, hour: string): string {
  const date = dateStyle ? dates.dateFormats[dateStyle] : '';
  if (!timeStyle) return date;
  const time = dates.timeFormats[timeStyle];
  const pattern = dateStyle ? joinPatterns(dates.dateTimeFormats[dateStyle], time, date) : time;
  const fields = tokensOf(pattern).filter(isField);
  if (fields.find(isHour)?.[0] === hour) return pattern;
  const skeleton = fields.filter((run) => !/[aB]/.test(run)).join('');
  return bestPattern(dates, skeleton.replace(/[hHKk]/g, hour));
}

/** The options that would ask for the fields which the pattern has. */
function componentsOf(tokens: string[]): Options {
  const found: Options = {};
  for (const [name, runs] of Object.entries(COMPONENTS)) {
    const type = name.replace('Digits', '');
    const token = tokens.find((each) => each[0] !== 'a' && PART_TYPES[each.charAt(0)] === type);
    if (!token) continue;
    const run = token
      .replace(/[hHKk]/g, 'j')
      .replaceAll('L', 'M')
      .replaceAll('c', 'E');
    const value = Object.keys(runs).find((key) => runs[key] === run) ?? 'short';
    found[name] = type === name ? value : Number(value);
  }
  return found;
}

export class DateTimeFormat {
  static supportedLocalesOf = supportedLocalesOf;

  readonly #layout: Layout;
  readonly #resolved: Options;

  constructor(locales?: unknown, given?: unknown, purpose: Purpose = 'format') {
    const options = toOptions(given);
    const locale = resolveLocale(locales, ['ca', 'hc', 'nu']);
    const dates = section(locale.tag, 'dates');
    const calendar = override(locale, 'ca', textOption(options, 'calendar')) ?? dates.calendar;
    if (calendar !== 'gregory') throw unsupported(`the calendar ${calendar}`, "Use calendar: 'gregory'.");
    const numberingSystem = override(locale, 'nu', textOption(options, 'numberingSystem')) ?? dates.numberingSystem;
    if (numberingSystem !== 'latn' && numberingSystem !== dates.numberingSystem) {
      throw unsupported(`the numbering system ${numberingSystem} for ${locale.tag}`);
    }
    const hourCycle = readHourCycle(options, locale, dates);
    const hour = HOUR_LETTERS[hourCycle];
    const zone = readZone(options);
    const skeleton = readSkeleton(options);
    const dateStyle = choice(options, 'dateStyle', STYLES);
    const timeStyle = choice(options, 'timeStyle', STYLES);
    const { fields, defaults, excludes } = PURPOSES[purpose];
    const styled = dateStyle ?? timeStyle;
    if (styled && skeleton) throw new TypeError('dateStyle and timeStyle cannot be used with the options for fields.');
    if (options[excludes] !== undefined) throw new TypeError(`Invalid option : ${excludes}`);
    const pattern = styled
      ? styledPattern(dates, dateStyle, timeStyle, hour)
      : bestPattern(dates, (fields.test(skeleton) ? skeleton : skeleton + defaults).replaceAll('j', hour));
    // Node keeps the locale's own kind of hour, such as Japanese 0 to 11, unless the options name an hour or a style.
    const setsHour = (token: string) => isHour(token) && (styled ?? skeleton.includes('j'));
    const tokens = tokensOf(pattern).map((token) => (setsHour(token) ? hour.repeat(token.length) : token));
    const digits = [...(numberingSystem === 'latn' ? '0123456789' : dates.digits)];
    this.#layout = { tag: locale.tag, dates, zone, tokens, digits };
    this.#resolved = {
      locale: localeName(locale),
      calendar,
      numberingSystem,
      timeZone: zone.id,
      ...(tokens.some(isHour) && { hourCycle, hour12: hourCycle === 'h11' || hourCycle === 'h12' }),
      ...(styled ? { ...(dateStyle && { dateStyle }), ...(timeStyle && { timeStyle }) } : componentsOf(tokens)),
    };
  }

  // Node, like browsers, gives a plain space for CLDR's narrow one here, though not in the parts.
  readonly #format = (date?: unknown): string =>
    this.formatToParts(date)
      .map(({ value }) => value)
      .join('')
      .replaceAll('\u202f', ' ');

  get format(): (date?: unknown) => string {
    return this.#format;
  }

  formatToParts(date: unknown = Date.now()): Part[] {
    return formatParts(this.#layout, new Date(Number(date)).getTime());
  }

  formatRange(): never {
    throw unsupported('ranges of dates', 'Format each end, and join them.');
  }

  formatRangeToParts(): never {
    return this.formatRange();
  }

  resolvedOptions(): Options {
    return { ...this.#resolved };
  }
}
