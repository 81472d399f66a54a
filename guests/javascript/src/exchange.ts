/** The HTTP request that both clients end in. The host makes it. */

import { ask } from './host.ts';
import { Headers } from './web/headers.ts';

/** The host makes the connection and frames the body, so it writes these itself. */
const FRAMING = ['connection', 'content-length', 'host', 'transfer-encoding'];

/** Bodies are base64. */
export interface Outgoing {
  method: string;
  url: string;
  headers: Headers;
  body: string | null;
  timeout_s: number | null;
  follow_redirects: boolean;
}

export interface Incoming {
  status: number;
  reason: string | null;
  url: string;
  headers: Headers;
  body: string | null;
}

export function exchange(request: Outgoing): Incoming {
  const sent = [...request.headers].filter(([name]) => !FRAMING.includes(name));
  const reply = ask<Omit<Incoming, 'headers'> & { headers: [string, string][] }>('http', { ...request, headers: sent });
  return { ...reply, headers: Headers.received(reply.headers) };
}
