/** `Intl.Collator`. The host makes a sort key for each string, and the keys compare as plain text. */

import { unsupported } from '../errors.ts';
import { ask } from '../host.ts';
import { localeName, override, resolveLocale, supportedLocalesOf } from './locales.ts';
import { choice, flagOption, textOption, toOptions } from './options.ts';

const MAX_KEYS = 200_000;
/** The languages whose data asks for something other than the usual default. */
const UPPER_FIRST = /^(da|mt)\b/;
const IGNORES_PUNCTUATION = /^th\b/;
/** Other orders than a language's usual one. */
const COLLATIONS = /^(de(-\w+)* phonebk|es(-\w+)* trad|zh(-\w+)* (pinyin|stroke))$/;

export class Collator {
  static supportedLocalesOf = supportedLocalesOf;

  readonly #resolved: Intl.ResolvedCollatorOptions;
  readonly #request: object;
  readonly #keys = new Map<string, string>();

  constructor(locales?: unknown, given?: unknown) {
    const options = toOptions(given);
    const locale = resolveLocale(locales, ['co', 'kf', 'kn']);
    const { tag } = locale;
    const usage = choice(options, 'usage', ['sort', 'search']) ?? 'sort';
    if (usage === 'search') throw unsupported("Intl.Collator's usage search", "Use sensitivity: 'base' alone.");
    const collation = override(locale, 'co', textOption(options, 'collation'));
    if (collation && !COLLATIONS.test(`${tag} ${collation}`))
      throw unsupported(`the collation ${collation} for ${tag}`);
    const numeric = override(locale, 'kn', flagOption(options, 'numeric')?.toString()) === 'true';
    const caseFirst =
      override(locale, 'kf', choice(options, 'caseFirst', ['upper', 'lower', 'false'])) ??
      (UPPER_FIRST.test(tag) ? 'upper' : 'false');
    const sensitivity = choice(options, 'sensitivity', ['base', 'accent', 'case', 'variant']) ?? 'variant';
    const ignorePunctuation = flagOption(options, 'ignorePunctuation') ?? IGNORES_PUNCTUATION.test(tag);
    this.#resolved = {
      locale: localeName(locale),
      usage,
      sensitivity,
      ignorePunctuation,
      collation: collation ?? 'default',
      numeric,
      caseFirst,
    };
    const keywords = { ...(collation && { co: collation }), kf: caseFirst, kn: String(numeric) };
    this.#request = { locale: localeName({ tag, keywords }), sensitivity, ignore_punctuation: ignorePunctuation };
  }

  #key(text: string): string {
    let key = this.#keys.get(text);
    if (key === undefined) {
      if (this.#keys.size >= MAX_KEYS) this.#keys.clear();
      key = ask<string>('sort_key', { ...this.#request, text });
      this.#keys.set(text, key);
    }
    return key;
  }

  readonly #compare = (a: unknown, b: unknown): number => {
    const first = this.#key(String(a));
    const second = this.#key(String(b));
    return first < second ? -1 : first > second ? 1 : 0;
  };

  get compare(): (a: unknown, b: unknown) => number {
    return this.#compare;
  }

  resolvedOptions(): Intl.ResolvedCollatorOptions {
    return { ...this.#resolved };
  }
}
