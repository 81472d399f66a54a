/** Reads the options of `Intl`'s constructors. */

export type Options = Record<string, unknown>;

export function toOptions(given: unknown): Options {
  if (given === null) throw new TypeError('The options must be an object, not null.');
  return Object(given) as Options;
}

export function textOption(options: Options, name: string): string | undefined {
  return options[name] === undefined ? undefined : String(options[name]);
}

export function flagOption(options: Options, name: string): boolean | undefined {
  return options[name] === undefined ? undefined : Boolean(options[name]);
}

export function choice<T extends string>(options: Options, name: string, allowed: readonly T[]): T | undefined {
  const value = textOption(options, name) as T | undefined;
  if (value === undefined || allowed.includes(value)) return value;
  throw new RangeError(`Value ${value} out of range for the option ${name}, which takes ${allowed.join(', ')}.`);
}
