/** `Intl`. Its data, and the larger of its code, are read when a tool first uses them. */

import { unsupported } from '../errors.ts';
import { defineMembers } from '../members.ts';
import { Collator } from './collator.ts';
import { DateTimeFormat } from './date-time-format.ts';
import { LIBRARY_NAMES, publicConstructor } from './formatjs.ts';
import { installLocaleMethods } from './locale-methods.ts';
import { supportedLocalesOf } from './locales.ts';

const MISSING = ['DisplayNames', 'DurationFormat', 'Locale', 'supportedValuesOf'];

/** These may be called without `new`, as in `Intl.DateTimeFormat().resolvedOptions()`. */
function callable(constructor: typeof Collator | typeof DateTimeFormat): object {
  Object.defineProperty(constructor.prototype, Symbol.toStringTag, { value: `Intl.${constructor.name}` });
  return new Proxy(constructor, { apply: (_, __, [locales, options]: unknown[]) => new constructor(locales, options) });
}

function refusing(name: string) {
  return function (): never {
    throw unsupported(`Intl.${name}`);
  };
}

export function installIntl(): void {
  const intl = Object.defineProperty({}, Symbol.toStringTag, { value: 'Intl' });
  defineMembers(intl, {
    Collator: callable(Collator),
    DateTimeFormat: callable(DateTimeFormat),
    getCanonicalLocales: supportedLocalesOf,
    ...Object.fromEntries(MISSING.map((name) => [name, refusing(name)])),
  });
  for (const name of LIBRARY_NAMES) {
    const set = (value: unknown) => defineMembers(intl, { [name]: value });
    const get = (): unknown => {
      set(publicConstructor(name));
      return Reflect.get(intl, name);
    };
    Object.defineProperty(intl, name, { get, set, configurable: true });
  }
  defineMembers(globalThis, { Intl: intl });
  installLocaleMethods();
}
