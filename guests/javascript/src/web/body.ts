/** What `Request` and `Response` share: a whole body that can be read once. */

import { isBytes, toBase64 } from '../bytes.ts';
import { unsupported } from '../errors.ts';
import { decodeBody } from './encoding.ts';
import { Headers, type HeadersInit } from './headers.ts';

/** The body as base64, which is how the host takes and gives it. */
export const CONTENT = Symbol('content');
/** The content type that a server gave. A body made here is UTF-8, whatever its headers say. */
export const DECLARED_TYPE = Symbol('declared type');

const WHOLE = 'Read it whole, with text(), json() or arrayBuffer().';

export class Body {
  readonly headers: Headers;
  bodyUsed = false;
  [CONTENT]: string | null = null;
  [DECLARED_TYPE]: string | null = null;

  constructor(body: unknown, headers?: HeadersInit) {
    this.headers = new Headers(headers);
    if (body == null) return;
    this[CONTENT] = toBase64(isBytes(body) ? body : String(body));
    if (isBytes(body) || this.headers.has('content-type')) return;
    const type = body instanceof URLSearchParams ? 'application/x-www-form-urlencoded' : 'text/plain';
    this.headers.set('content-type', `${type};charset=UTF-8`);
  }

  protected unread(): string | null {
    if (this.bodyUsed) throw new TypeError('The body has already been read.');
    return this[CONTENT];
  }

  #take(): string {
    const content = this.unread();
    this.bodyUsed = content !== null;
    return content ?? '';
  }

  get body(): null {
    if (this[CONTENT] === null) return null;
    throw unsupported('a body as a stream', WHOLE);
  }

  async blob(): Promise<never> {
    throw unsupported('Blob', WHOLE);
  }

  async formData(): Promise<never> {
    throw unsupported('FormData', WHOLE);
  }

  async text(): Promise<string> {
    return decodeBody(this.#take(), this[DECLARED_TYPE]);
  }

  async json(): Promise<unknown> {
    // Parsing before any await keeps the caller's line in the trace.
    return JSON.parse(decodeBody(this.#take(), this[DECLARED_TYPE]));
  }

  async bytes(): Promise<Uint8Array> {
    return Uint8Array.fromBase64(this.#take());
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return Uint8Array.fromBase64(this.#take()).buffer;
  }
}
