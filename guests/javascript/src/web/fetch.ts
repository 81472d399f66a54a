/** `fetch`, `Request` and `Response`, without streams. */

import { ToolError } from '../errors.ts';
import { now } from '../event-loop.ts';
import { exchange, type Incoming } from '../exchange.ts';
import { ABORT, AbortSignal, DEADLINE, timeoutError } from './abort.ts';
import { Body, CONTENT, DECLARED_TYPE } from './body.ts';
import { Headers, type HeadersInit } from './headers.ts';

const REDIRECTS = [301, 302, 303, 307, 308];

interface RequestInit {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  redirect?: 'follow' | 'manual' | 'error';
  signal?: AbortSignal | null;
}

interface ResponseInit {
  status?: number;
  statusText?: string;
  headers?: HeadersInit;
}

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly redirect: NonNullable<RequestInit['redirect']>;
  readonly signal: AbortSignal;

  constructor(input: string | URL | Request, init: RequestInit = {}) {
    const base = input instanceof Request ? input : undefined;
    super(init.body, init.headers ?? base?.headers);
    this[CONTENT] ??= base?.unread() ?? null;
    this.url = base?.url ?? new URL(String(input)).href;
    this.method = (init.method ?? base?.method ?? 'GET').toUpperCase();
    this.redirect = init.redirect ?? base?.redirect ?? 'follow';
    this.signal = init.signal ?? base?.signal ?? new AbortSignal();
    if (this[CONTENT] !== null && ['GET', 'HEAD'].includes(this.method)) {
      throw new TypeError(`A ${this.method} request cannot have a body.`);
    }
  }

  clone(): Request {
    return new Request(this);
  }
}

export class Response extends Body {
  readonly status: number;
  readonly statusText: string;
  url = '';
  redirected = false;

  constructor(body?: unknown, init: ResponseInit = {}) {
    super(body, init.headers);
    this.status = init.status ?? 200;
    this.statusText = init.statusText ?? '';
  }

  static json(value: unknown, init: ResponseInit = {}): Response {
    const headers = new Headers(init.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(JSON.stringify(value), { ...init, headers });
  }

  get ok(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  clone(): Response {
    return Object.assign(new Response(null, { status: this.status, statusText: this.statusText }), {
      headers: Headers.received(this.headers),
      url: this.url,
      redirected: this.redirected,
      [CONTENT]: this.unread(),
      [DECLARED_TYPE]: this[DECLARED_TYPE],
    });
  }
}

function send(request: Request): Incoming {
  const { method, url, headers, signal, redirect } = request;
  const throwIfAborted = () => {
    if (now() >= signal[DEADLINE]) signal[ABORT](timeoutError());
    signal.throwIfAborted();
  };
  throwIfAborted();
  const timeout_s = signal[DEADLINE] === Infinity ? null : (signal[DEADLINE] - now()) / 1000;
  try {
    return exchange({
      method,
      url,
      headers,
      body: request[CONTENT],
      timeout_s,
      follow_redirects: redirect === 'follow',
    });
  } catch (cause) {
    if (!(cause instanceof ToolError) || cause.code === 'PERMISSION_DENIED') throw cause;
    throwIfAborted();
    throw new TypeError(`fetch failed: ${cause.message}`, { cause });
  }
}

export async function fetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  const { status, reason, url, headers, body } = send(request);
  if (request.redirect === 'error' && REDIRECTS.includes(status))
    throw new TypeError(`fetch failed: ${url} redirects.`);
  const response = new Response(null, { status, statusText: reason ?? '' });
  const redirected = url.split('#')[0] !== request.url.split('#')[0];
  return Object.assign(response, {
    url,
    redirected,
    headers,
    [CONTENT]: body ?? '',
    [DECLARED_TYPE]: headers.get('content-type'),
  });
}
