/** The constructors that FormatJS provides. Each is loaded on first use, and so is each locale's data. */

import { unsupported } from '../errors.ts';
import { defineMembers } from '../members.ts';
import { localeEntry, runScript, section } from './data.ts';
import type { Part } from './date-fields.ts';
import { localeList, localeName, resolveLocale, supportedLocalesOf, type Locale } from './locales.ts';
import { regroup } from './number-parts.ts';
import { textOption, toOptions, type Options } from './options.ts';

interface Library {
  new (locale: string, options: Options): object;
  prototype: object;
  __addLocaleData(entry: { locale: string; data: object }): void;
}

/** Loads what the locale needs into `library`, and refuses options that it would answer otherwise than Node. */
type Prepare = (library: Library, locale: Locale, options: Options) => void;

/** The `Intl` that FormatJS sees. The tags that it is given are canonical already. */
const providers: Record<string, unknown> = { getCanonicalLocales: localeList };
/** Elsewhere ICU writes the unit `percent` with the pattern of the style, which has a space. */
const PLAIN_PERCENT = /^en(-(AU|CA|GB|IE|IN|NZ|US))?$/;
/** ICU mixes the pattern of these regions' own currency into all but plain amounts, as in `€1 Euro`. */
const OWN_CURRENCY_PATTERN = /^(en-AT|en-MV|tr-TR)$/;
const registered = new Set<string>();

function once(key: string, register: () => void): void {
  if (!registered.has(key)) register();
  registered.add(key);
}

function checkNumberingSystem({ tag, keywords }: Locale, options: Options): void {
  const name = textOption(options, 'numberingSystem') ?? keywords.nu;
  if (name !== undefined && !section(tag, 'numbers').nu.includes(name)) {
    throw unsupported(`the numbering system ${name} for ${tag}`);
  }
}

function preparePlurals(library: Library, { tag }: Locale): void {
  // The script names the language, and the rules must be found under the whole tag.
  const __addLocaleData = ({ data }: { data: object }) => library.__addLocaleData({ locale: tag, data });
  once(`plurals ${tag}`, () =>
    runScript(`plurals/${localeEntry(tag)?.plurals}.js`, { PluralRules: { __addLocaleData } }),
  );
}

/** Refuses the options for which FormatJS is known to give another answer than Node. */
function checkNumberOptions({ tag }: Locale, options: Options): void {
  const { style = 'decimal', notation = 'standard', currencyDisplay } = options;
  const isEnglish = /^en\b/.test(tag);
  const inWords = options.compactDisplay === 'long';
  const isPlain =
    style !== 'percent' && !inWords && options.currencySign !== 'accounting' && currencyDisplay !== 'name';
  if (style !== 'decimal' && notation !== 'standard' && !(isEnglish && isPlain && notation === 'compact')) {
    throw unsupported(`the notation ${String(notation)} with these options for ${tag}`, "Use the style 'decimal'.");
  }
  if (notation === 'compact' && inWords && /^fr\b/.test(tag)) throw unsupported(`long compact numbers for ${tag}`);
  if (
    style === 'unit' &&
    /^percent/.test(String(options.unit)) &&
    !(options.unit === 'percent' && PLAIN_PERCENT.test(tag))
  ) {
    throw unsupported(`the unit ${String(options.unit)} for ${tag}`, "Use the style 'percent'.");
  }
  if (style !== 'currency') return;
  const { codes } = section(tag, 'irregularCurrencies');
  const code = String(options.currency).toUpperCase();
  const isMixed = OWN_CURRENCY_PATTERN.test(tag) && (!isPlain || notation === 'compact');
  // The pattern of a locale's own currency is used for all others too.
  if (isMixed || codes.includes(code) || codes.includes('EUR') || (currencyDisplay === 'name' && /^ro\b/.test(tag))) {
    throw unsupported(`these options for ${code} in ${tag}`, "Use the style 'decimal', and add the currency.");
  }
}

function prepareNumbers(library: Library, locale: Locale, options: Options): void {
  const { tag } = locale;
  checkNumberingSystem(locale, options);
  checkNumberOptions(locale, options);
  const isCurrency = options.style === 'currency';
  // Data with currencies serves every style, so none without them may replace it.
  if (registered.has(`numbers ${tag} true`)) return;
  once(`numbers ${tag} ${isCurrency}`, () => {
    const currencies = isCurrency ? section(tag, 'currencies') : {};
    library.__addLocaleData({ locale: tag, data: { ...section(tag, 'numbers'), currencies } });
  });
}

function prepareRelativeTime(library: Library, locale: Locale, options: Options): void {
  const { tag } = locale;
  prepareNumbers(load('NumberFormat'), locale, { numberingSystem: options.numberingSystem });
  preparePlurals(load('PluralRules'), locale);
  once(`relative ${tag}`, () => {
    library.__addLocaleData({ locale: tag, data: { ...section(tag, 'relativeTime'), nu: section(tag, 'numbers').nu } });
  });
}

function prepareLists(library: Library, { tag }: Locale): void {
  once(`lists ${tag}`, () => library.__addLocaleData({ locale: tag, data: section(tag, 'lists') }));
}

function prepareSegments(_: Library, __: Locale, { granularity = 'grapheme' }: Options): void {
  if (granularity !== 'grapheme')
    throw unsupported(`the granularity ${String(granularity)}`, 'Use a regular expression.');
}

const CONSTRUCTORS = {
  NumberFormat: { prepare: prepareNumbers, keywords: ['nu'] },
  PluralRules: { prepare: preparePlurals, keywords: [] },
  RelativeTimeFormat: { prepare: prepareRelativeTime, keywords: ['nu'] },
  ListFormat: { prepare: prepareLists, keywords: [] },
  Segmenter: { prepare: prepareSegments, keywords: [] },
} satisfies Record<string, { prepare: Prepare; keywords: string[] }>;

export type LibraryName = keyof typeof CONSTRUCTORS;
export const LIBRARY_NAMES = Object.keys(CONSTRUCTORS) as LibraryName[];

function formatRange(): never {
  throw unsupported('ranges of numbers', 'Format each end, and join them.');
}

function adaptNumbers(prototype: object): void {
  const divide = Reflect.get(prototype, 'formatToParts') as (value: unknown) => Part[];
  function formatToParts(this: object, value: unknown): Part[] {
    return regroup(divide.call(this, value));
  }
  defineMembers(prototype, { formatToParts, formatRange, formatRangeToParts: formatRange });
}

function load(name: LibraryName): Library {
  if (providers[name]) return providers[name] as Library;
  const library = runScript(`${name}.js`, providers) as Library;
  if (name === 'NumberFormat') adaptNumbers(library.prototype);
  return (providers[name] = library);
}

/** In Node, a compact amount with a limit on its digits still has the currency's: `$1.0M`, where FormatJS gives `$1M`. */
function keepCurrencyDigits({ tag }: Locale, options: Options): void {
  const { style, notation, currency, minimumFractionDigits, maximumFractionDigits } = options;
  if (style !== 'currency' || notation !== 'compact' || (minimumFractionDigits ?? maximumFractionDigits) === undefined)
    return;
  const standard = construct('NumberFormat', tag, { style, currency, minimumFractionDigits, maximumFractionDigits });
  const digits = (standard as Intl.NumberFormat).resolvedOptions();
  defineMembers(options, {
    minimumFractionDigits: digits.minimumFractionDigits,
    maximumFractionDigits: digits.maximumFractionDigits,
  });
}

export function construct(name: LibraryName, locales: unknown, given: unknown): object {
  const { prepare, keywords } = CONSTRUCTORS[name];
  const locale = resolveLocale(locales, keywords);
  const options = toOptions(given);
  const library = load(name);
  prepare(library, locale, options);
  const adjusted = Object.create(options, { localeMatcher: { value: 'lookup' } }) as Options;
  if (name === 'NumberFormat') keepCurrencyDigits(locale, adjusted);
  return new library(localeName(locale), adjusted);
}

/** What a tool finds as `Intl[name]`. */
export function publicConstructor(name: LibraryName): object {
  function Constructor(locales?: unknown, options?: unknown): object {
    const made = construct(name, locales, options);
    return new.target ? (Object.setPrototypeOf(made, new.target.prototype as object) as object) : made;
  }
  Object.defineProperties(Constructor, { name: { value: name }, prototype: { value: load(name).prototype } });
  Object.defineProperty(Constructor.prototype, 'constructor', { value: Constructor });
  return Object.assign(Constructor, { supportedLocalesOf });
}
