/** `toolcrib.http`: requests that give their whole response at once. */

import { isBytes, toBase64, type Bytes } from '../bytes.ts';
import { ToolError } from '../errors.ts';
import { exchange, type Incoming } from '../exchange.ts';
import { refuseRoundedIntegers } from '../integers.ts';
import { plain } from '../plain.ts';
import { decodeBody } from '../web/encoding.ts';
import { Headers } from '../web/headers.ts';

type Fields = Record<string, unknown> | URLSearchParams;

interface Options {
  params?: Fields;
  headers?: Record<string, string>;
  json?: unknown;
  data?: Fields | string | Bytes;
  /** Seconds. */
  timeout?: number;
  followRedirects?: boolean;
}

class HttpResponse {
  readonly status: number;
  readonly ok: boolean;
  readonly reason: string;
  readonly url: string;
  readonly headers: Headers;
  readonly #body: string;

  constructor({ status, reason, url, headers, body }: Incoming) {
    this.status = status;
    this.ok = status < 400;
    this.reason = reason ?? '';
    this.url = url;
    this.headers = headers;
    this.#body = body ?? '';
  }

  get content(): Uint8Array {
    return Uint8Array.fromBase64(this.#body);
  }

  get text(): string {
    return decodeBody(this.#body, this.headers.get('content-type'));
  }

  json(): unknown {
    const { text } = this;
    const value: unknown = JSON.parse(text);
    refuseRoundedIntegers(text, `The response from ${this.url}`);
    return value;
  }

  raiseForStatus(): void {
    if (this.ok) return;
    const message = `${this.url} answered ${this.status} ${this.reason}`.trimEnd();
    throw new ToolError('BACKEND_CONNECTION_FAILED', message, { details: { status: this.status } });
  }
}

function form(fields: Fields): string {
  if (fields instanceof URLSearchParams) return fields.toString();
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return new URLSearchParams(
    given.flatMap(([name, value]) => [value].flat().map((each): [string, string] => [name, String(each)])),
  ).toString();
}

function withQuery(address: string, query: string): string {
  if (!query) return address;
  return address.replace(/^[^#]*/, (start) => `${start}${start.includes('?') ? '&' : '?'}${query}`);
}

function encode({ json, data }: Options): [body: string | Bytes | undefined, type?: string] {
  if (json !== undefined && data !== undefined) throw new TypeError('Give json or data, not both.');
  if (json !== undefined) return [JSON.stringify(plain(json, 'json')), 'application/json'];
  if (data === undefined || typeof data === 'string' || isBytes(data)) return [data];
  return [form(data), 'application/x-www-form-urlencoded'];
}

/** Sends `json` as JSON, an object in `data` as a form, and other `data` as it is. */
function request(method: string, url: string | URL, options: Options = {}): HttpResponse {
  const headers = new Headers(options.headers);
  const [body, type] = encode(options);
  if (type && !headers.has('content-type')) headers.set('content-type', type);
  return new HttpResponse(
    exchange({
      method: method.toUpperCase(),
      url: withQuery(String(url), options.params ? form(options.params) : ''),
      headers,
      body: body === undefined ? null : toBase64(body),
      timeout_s: options.timeout ?? null,
      follow_redirects: options.followRedirects ?? true,
    }),
  );
}

const sender = (method: string) => (url: string | URL, options?: Options) => request(method, url, options);

export const http = {
  request,
  get: sender('GET'),
  post: sender('POST'),
  put: sender('PUT'),
  patch: sender('PATCH'),
  delete: sender('DELETE'),
};
