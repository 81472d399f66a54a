/** Has the sandbox's own classes name and show themselves as Node's do. */

import URLSearchParams from 'core-js-pure/actual/url-search-params/index.js';
import URL from 'core-js-pure/actual/url/index.js';
import { inspect, showAs, type ShowOptions } from './format.ts';
import { AbortController, AbortSignal } from './web/abort.ts';
import { Request, Response } from './web/fetch.ts';
import { Headers } from './web/headers.ts';

const URL_FIELDS = 'href origin protocol username password host hostname port pathname search searchParams hash';

function showUrl(url: object, options: ShowOptions): string {
  const fields = URL_FIELDS.split(' ').map((name): [string, unknown] => [name, Reflect.get(url, name)]);
  return `URL ${inspect(Object.fromEntries(fields), options)}`;
}

function showParameters(parameters: Iterable<[string, string]>, options: ShowOptions): string {
  if (options.depth < 0) return '[Object]';
  const pairs = [...parameters].map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
  if (pairs.length === 0) return 'URLSearchParams {}';
  const line = pairs.join(', ');
  return line.length > options.breakLength
    ? `URLSearchParams {\n  ${pairs.join(',\n  ')} }`
    : `URLSearchParams { ${line} }`;
}

export function installShowing(): void {
  showAs(URL.prototype, showUrl);
  showAs(URLSearchParams.prototype, showParameters);
  showAs(Headers.prototype, (headers, options) => `Headers ${inspect(Object.fromEntries(headers), options)}`);
  showAs(AbortSignal.prototype, ({ aborted }, options) => `AbortSignal ${inspect({ aborted }, options)}`);
  for (const { prototype, name } of [AbortController, AbortSignal, Headers, Request, Response]) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }
}
