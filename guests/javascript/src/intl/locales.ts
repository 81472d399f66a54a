/** Chooses the locale. One that the data lacks is refused, where the standard would fall back to another. */

import { unsupported } from '../errors.ts';
import { languages, localeEntry } from './data.ts';

export interface Locale {
  /** Without extensions. */
  tag: string;
  /** Those after `-u-`, such as `hc` for the hour cycle. */
  keywords: Record<string, string>;
}

export const DEFAULT_LOCALE = 'en-US';

const TAG = /^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?((?:-[a-z\d]{1,8})*)$/;
/** No language has so long a code, which is why `'default'` is the usual way to ask for the default. */
const NO_LANGUAGE = /^(und|\w{5,})$/;
const KEYWORDS = /^-u(-(ca|co|hc|kf|kn|nu)(-[a-z\d]{3,8})?)+$/;

export function parseLocale(given: unknown): Locale {
  if (typeof given !== 'string') throw new TypeError('Incorrect locale information provided');
  const found = TAG.exec(given.toLowerCase());
  if (!found) throw new RangeError('Incorrect locale information provided');
  const [, language, script, region, rest = ''] = found;
  if (rest && !KEYWORDS.test(rest)) throw unsupported(`the locale ${given}`, `Leave out ${rest}.`);
  const tag = [language, script?.replace(/^./, (first) => first.toUpperCase()), region?.toUpperCase()];
  const keywords = [...rest.slice(2).matchAll(/-(\w\w)\b(?:-(\w{3,}))?/g)].map(([, key, value = 'true']) => [
    key,
    value,
  ]);
  return { tag: tag.filter(Boolean).join('-'), keywords: Object.fromEntries(keywords) as Locale['keywords'] };
}

export function localeList(locales: unknown): unknown[] {
  if (locales === null) throw new TypeError('Incorrect locale information provided');
  if (locales === undefined) return [];
  return typeof locales === 'string' ? [locales] : Array.from(locales as ArrayLike<unknown>);
}

export function localeName({ tag, keywords }: Locale): string {
  const pairs = Object.entries(keywords).map(([key, value]) => (value === 'true' ? key : `${key}-${value}`));
  return pairs.length > 0 ? `${tag}-u-${pairs.sort().join('-')}` : tag;
}

function available(given: unknown): Locale {
  const locale = parseLocale(given);
  if (locale.tag === DEFAULT_LOCALE || localeEntry(locale.tag)) return locale;
  throw unsupported(
    `the locale ${locale.tag}`,
    `Use one of these, or a region that speaks it: ${languages().join(', ')}.`,
  );
}

/** The first of `locales`, with only the keywords that the caller has a use for. */
export function resolveLocale(locales: unknown, relevant: string[] = []): Locale {
  const first = localeList(locales).find((each) => !NO_LANGUAGE.test(parseLocale(each).tag)) ?? DEFAULT_LOCALE;
  const { tag, keywords } = available(first);
  return { tag, keywords: Object.fromEntries(Object.entries(keywords).filter(([key]) => relevant.includes(key))) };
}

/** An option overrides the keyword, which is then no longer part of the locale's name. */
export function override(locale: Locale, key: string, option: string | undefined): string | undefined {
  if (option !== undefined && option !== locale.keywords[key]) Reflect.deleteProperty(locale.keywords, key);
  return option ?? locale.keywords[key];
}

export function supportedLocalesOf(locales: unknown): string[] {
  return [...new Set(localeList(locales).map((each) => localeName(available(each))))];
}
