/** Takes FormatJS's constructors and the patterns of their numbers from its packages. */

import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { build, type Plugin } from 'esbuild';
import * as categories from 'make-plural/pluralCategories';
import * as plurals from 'make-plural/plurals';
import type { Sections } from '../../src/intl/schema.ts';
import * as wording from './wording.ts';

const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

/** Each constructor's name, and what its package exports it as. */
export const EXPORTS = {
  NumberFormat: 'NumberFormat',
  PluralRules: 'PluralRules',
  RelativeTimeFormat: 'default',
  ListFormat: 'default',
  Segmenter: 'Segmenter',
};
type Name = keyof typeof EXPORTS;

const packageOf = (name: Name) => `@formatjs/intl-${name.toLowerCase()}`;
const dataFile = (name: Name, locale: string) => `${PROJECT}node_modules/${packageOf(name)}/locale-data/${locale}.js`;

export const hasLocale = (locale: string, name: Name = 'NumberFormat') => existsSync(dataFile(name, locale));

/** NumberFormat finds a locale's plural rules by best fit, which needs `Intl.Locale`. A plain lookup finds the same. */
const matchByLookup: Plugin = {
  name: 'match-by-lookup',
  setup(bundler) {
    const matcher = '@formatjs/intl-localematcher';
    const contents = `export * from '${matcher}'; import { match as any } from '${matcher}';
      export const match = (wanted, available, fallback) => any(wanted, available, fallback, { algorithm: 'lookup' });`;
    bundler.onResolve({ filter: new RegExp(`^${matcher}$`), namespace: 'file' }, ({ resolveDir }) => ({
      path: resolveDir,
      namespace: 'lookup',
    }));
    bundler.onLoad({ filter: /./, namespace: 'lookup' }, ({ path }) => ({ contents, resolveDir: path }));
  },
};

/** NumberFormat has each currency's digits in its code. */
const currencyDigits: Plugin = {
  name: 'currency-digits',
  setup(bundler) {
    bundler.onLoad({ filter: /intl-numberformat.index\.js$/ }, ({ path }) => {
      const table = /(?<=const currencyDigitsData = )\{[^}]+\}/;
      const source = readFileSync(path, 'utf8');
      if (!table.test(source)) throw new Error("The currencies' digits cannot be found in this version of FormatJS.");
      return { contents: source.replace(table, JSON.stringify(wording.currencyDigits())) };
    });
  },
};

/** A script that sets `module.exports` to the constructor. */
export async function library(name: Name): Promise<string> {
  const contents = `import { ${EXPORTS[name]} as it } from '${packageOf(name)}'; module.exports = it;`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: PROJECT },
    bundle: true,
    format: 'cjs',
    platform: 'neutral',
    target: 'es2023',
    plugins: [matchByLookup, currencyDigits],
    minify: true,
    charset: 'utf8',
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}

/** Plural rules are functions, so they stay a script. */
export function pluralRules(locale: string): string {
  const name = locale.replace('-', '_') as keyof typeof plurals;
  const data = JSON.stringify({ ...localeData<object>('PluralRules', locale), categories: categories[name] });
  return `Intl.PluralRules.__addLocaleData({ data: { ...${data}, fn: ${String(plurals[name])} } });`;
}

function localeData<T>(name: Name, locale: string): T {
  let found: unknown;
  const script = runInThisContext(`(Intl) => {${readFileSync(dataFile(name, locale), 'utf8')}\n}`) as (
    intl: object,
  ) => void;
  script({ [name]: { __addLocaleData: ({ data }: { data: unknown }) => (found = data) } });
  return found as T;
}

interface NumberData {
  nu: string[];
  units: { simple: object };
  numbers: Record<string, Record<string, unknown>>;
}

/** Of the numbering systems, keeps the locale's own and the Latin one. */
export function sections(locale: string): Pick<Sections, 'numbers' | 'currencies' | 'relativeTime' | 'lists'> {
  const given = localeData<NumberData>('NumberFormat', locale);
  const nu = [...new Set([given.nu[0] ?? 'latn', 'latn'])];
  const { aliases = {}, ...kept } = given.numbers;
  for (const key of ['symbols', 'decimal', 'percent', 'currency']) {
    const patterns = (system: string) => {
      const found = given.numbers[key]?.[String(aliases[system] ?? system)];
      return key === 'decimal' ? { ...(found as object), ...wording.compactPatterns(locale, system) } : found;
    };
    kept[key] = Object.fromEntries(nu.map((system) => [system, patterns(system)]));
  }
  const numbers = { nu, numbers: { ...kept, nu }, units: wording.units(locale, Object.keys(given.units.simple)) };
  return {
    numbers,
    currencies: wording.currencies(locale),
    relativeTime: wording.relativeTimes(locale),
    lists: wording.lists(locale),
  };
}
