/**
 * The words for numbers, in the shapes that FormatJS reads.
 * FormatJS's own are from a later CLDR than Node's, and stop at 10^15.
 */

import { at, mapValues, ofLocale, supplemental } from './cldr.ts';

type Texts = Record<string, string>;

const WIDTHS = ['long', 'short', 'narrow'];
const LIST_TYPES = { conjunction: 'standard', disjunction: 'or', unit: 'unit' };
const RELATIVE_UNIT = /^(year|quarter|month|week|day|hour|minute|second)(-short|-narrow)?$/;

const byWidth = <T>(make: (width: string) => T) => Object.fromEntries(WIDTHS.map((width) => [width, make(width)]));

/** The texts whose keys are `prefix` and one more word or number, by that. */
function under(texts: Texts, prefix: string): Texts {
  const entries = Object.entries(texts).filter(([key]) => key.startsWith(prefix));
  const trimmed = entries.map(([key, text]): [string, string] => [key.slice(prefix.length), text]);
  return Object.fromEntries(trimmed.filter(([key]) => /^-?\w+$/.test(key)));
}

/** By plural category. FormatJS falls back to `other`, so its repeats are left out. */
function forms(texts: Texts, prefix: string): Texts {
  const all = under(texts, `${prefix}-count-`);
  return Object.fromEntries(Object.entries(all).filter(([count, text]) => count === 'other' || text !== all.other));
}

export function currencies(locale: string): object {
  const all = ofLocale<Record<string, Texts>>(locale, 'currencies', 'numbers/currencies', 'numbers');
  return mapValues(all, (given, code) => ({
    displayName: { other: given.displayName ?? code, ...forms(given, 'displayName') },
    symbol: given.symbol ?? code,
    narrow: given['symbol-alt-narrow'] ?? given.symbol ?? code,
  }));
}

export function currencyDigits(): Record<string, number> {
  const fractions = supplemental<Record<string, Texts>>('currencyData', 'currencyData/fractions');
  return mapValues(fractions, ({ _digits }) => Number(_digits));
}

/** The `long` and `short` patterns of compact numbers, by the least number that each is for. */
export function compactPatterns(locale: string, system: string): object {
  const formats = ofLocale(locale, 'numbers', `numbers/decimalFormats-numberSystem-${system}`, 'numbers');
  const patterns = (width: string) => {
    const texts = at<Texts>(formats, `${width}/decimalFormat`);
    const sizes = new Set(Object.keys(texts).map((key) => key.replace(/-.*/, '')));
    return Object.fromEntries([...sizes].map((size) => [size, forms(texts, size)]));
  };
  return { long: patterns('long'), short: patterns('short') };
}

export function units(locale: string, names: string[]): object {
  const all = ofLocale<Record<string, Record<string, Texts>>>(locale, 'units', 'units', 'units');
  // CLDR puts a unit's kind before its name, as in `length-meter`.
  const ids = new Map(Object.keys(all.long ?? {}).map((id) => [id.replace(/^\w+-/, ''), id]));
  const unit = (name: string) => {
    const texts = (width: string) => all[width]?.[ids.get(name) ?? ''] ?? {};
    return {
      ...byWidth((width) => forms(texts(width), 'unitPattern')),
      perUnit: byWidth((width) => texts(width).perUnitPattern),
    };
  };
  return {
    simple: Object.fromEntries(names.map((name) => [name, unit(name)])),
    compound: { per: byWidth((width) => all[width]?.per?.compoundUnitPattern) },
  };
}

export function relativeTimes(locale: string): object {
  const fields = ofLocale<Record<string, Texts>>(locale, 'dateFields', 'dates/fields');
  const wanted = Object.entries(fields).filter(([name]) => RELATIVE_UNIT.test(name));
  return mapValues(Object.fromEntries(wanted), (field) => ({
    ...under(field, 'relative-type-'),
    future: forms(at<Texts>(field, 'relativeTime-type-future'), 'relativeTimePattern'),
    past: forms(at<Texts>(field, 'relativeTime-type-past'), 'relativeTimePattern'),
  }));
}

export function lists(locale: string): object {
  const all = ofLocale<Record<string, Texts>>(locale, 'listPatterns', 'listPatterns', 'misc');
  return mapValues(LIST_TYPES, (type) =>
    byWidth((width) => {
      const { 2: pair, ...others } = all[`listPattern-type-${type}${width === 'long' ? '' : `-${width}`}`] ?? {};
      return { pair, ...others };
    }),
  );
}
