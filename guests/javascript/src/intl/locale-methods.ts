/** The `toLocale` methods and `localeCompare`, which the engine has but gives no locale. */

import { unsupported } from '../errors.ts';
import { defineMembers } from '../members.ts';
import { Collator } from './collator.ts';
import { DateTimeFormat, type Purpose } from './date-time-format.ts';
import { construct } from './formatjs.ts';
import { DEFAULT_LOCALE, localeList, parseLocale } from './locales.ts';

type Make<T> = (locales: unknown, options: unknown) => T;

const MAX_CACHED = 100;

/** Making a formatter takes far longer than using one, and these methods are called in loops. */
function memoized<T>(make: Make<T>): Make<T> {
  const made = new Map<unknown, T>();
  return (locales, options) => {
    if (options != null && Object.getPrototypeOf(options) !== Object.prototype) return make(locales, options);
    const key = locales === undefined && options === undefined ? '' : JSON.stringify({ locales, options });
    let found = made.get(key);
    if (found === undefined) {
      if (made.size >= MAX_CACHED) made.clear();
      made.set(key, (found = make(locales, options)));
    }
    return found;
  };
}

const collator = memoized((locales, options) => new Collator(locales, options));
const numberFormat = memoized((locales, options) => construct('NumberFormat', locales, options) as Intl.NumberFormat);

function dateMethod(purpose: Purpose) {
  const formatter = memoized((locales, options) => new DateTimeFormat(locales, options, purpose));
  return function (this: Date, locales?: unknown, options?: unknown): string {
    return Number.isNaN(this.getTime()) ? 'Invalid Date' : formatter(locales, options).format(this.getTime());
  };
}

function numberToLocaleString(this: number | bigint, locales?: unknown, options?: unknown): string {
  return numberFormat(locales, options).format(this.valueOf());
}

function listToLocaleString(this: ArrayLike<Date | null | undefined>, locales?: string, options?: object): string {
  return Array.from(this, (item) => item?.toLocaleString(locales, options) ?? '').join();
}

/** Says whether the language has a dotless i. The other languages with rules of their own are refused. */
function isTurkic(locales: unknown, refused: string[]): boolean {
  const [language = ''] = parseLocale(localeList(locales)[0] ?? DEFAULT_LOCALE).tag.split('-');
  if (refused.includes(language)) throw unsupported(`this change of case for ${language}`);
  return language === 'tr' || language === 'az';
}

export function installLocaleMethods(): void {
  const purposes: Purpose[] = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'];
  for (const purpose of purposes) defineMembers(Date.prototype, { [purpose]: dateMethod(purpose) });
  for (const { prototype } of [Number, BigInt]) defineMembers(prototype, { toLocaleString: numberToLocaleString });
  for (const prototype of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype) as object]) {
    defineMembers(prototype, { toLocaleString: listToLocaleString });
  }
  defineMembers(String.prototype, {
    localeCompare(this: string, other: unknown, locales?: unknown, options?: unknown): number {
      return collator(locales, options).compare(this, other);
    },
    toLocaleUpperCase(this: string, locales?: unknown): string {
      return (isTurkic(locales, ['el', 'hy', 'lt']) ? this.replaceAll('i', 'İ') : this).toUpperCase();
    },
    toLocaleLowerCase(this: string, locales?: unknown): string {
      return (isTurkic(locales, ['lt']) ? this.replace(/İ|I\u0307/g, 'i').replaceAll('I', 'ı') : this).toLowerCase();
    },
  });
}
