/** `Headers`. */

export type HeadersInit = Iterable<Iterable<unknown>> | Record<string, unknown>;

function checkedName(given: unknown): string {
  const name = String(given);
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`"${name}" is an invalid header name.`);
  return name.toLowerCase();
}

function checkedValue(given: unknown): string {
  const value = String(given).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r\u0100-\uffff]/.test(value)) throw new TypeError(`${JSON.stringify(value)} is an invalid header value.`);
  return value;
}

export class Headers {
  /** By name, in lower case. */
  readonly #values = new Map<string, string[]>();

  constructor(init: HeadersInit = {}) {
    for (const pair of Symbol.iterator in init ? init : Object.entries(init)) {
      const items = [...pair];
      if (items.length !== 2) throw new TypeError('Each header must be a name and a value.');
      this.append(items[0], items[1]);
    }
  }

  /** Those of a response, which the host has checked already, and may have read as UTF-8. */
  static received(pairs: Iterable<[string, string]>): Headers {
    const headers = new Headers();
    for (const [name, value] of pairs) headers.#add(name.toLowerCase(), value);
    return headers;
  }

  #add(name: string, value: string): void {
    this.#values.set(name, [...(this.#values.get(name) ?? []), value]);
  }

  append(name: unknown, value: unknown): void {
    this.#add(checkedName(name), checkedValue(value));
  }

  set(name: unknown, value: unknown): void {
    this.#values.set(checkedName(name), [checkedValue(value)]);
  }

  delete(name: unknown): void {
    this.#values.delete(checkedName(name));
  }

  has(name: unknown): boolean {
    return this.#values.has(checkedName(name));
  }

  get(name: unknown): string | null {
    const key = checkedName(name);
    return this.#values.get(key)?.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  getSetCookie(): string[] {
    return [...(this.#values.get('set-cookie') ?? [])];
  }

  *entries(): Generator<[string, string]> {
    for (const name of [...this.#values.keys()].sort()) {
      for (const value of name === 'set-cookie' ? this.getSetCookie() : [this.get(name) ?? '']) yield [name, value];
    }
  }

  *keys(): Generator<string> {
    for (const [name] of this) yield name;
  }

  *values(): Generator<string> {
    for (const [, value] of this) yield value;
  }

  forEach(visit: (value: string, name: string, headers: Headers) => void, self?: unknown): void {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }

  [Symbol.iterator](): Generator<[string, string]> {
    return this.entries();
  }
}
