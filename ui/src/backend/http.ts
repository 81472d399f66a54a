// The backend of `toolcrib ui`.

import type { Backend, Listener } from './backend';
import { Failure } from './failure';
import { readJson, writeJson } from './json';
import { jsonLines } from './ndjson';
import type { Api, Change } from './types';

const TOKEN_KEY = 'toolcrib.token';
const LONGEST_RETRY_MS = 4000;
/** These stay open while their call is held. */
const HOLDABLE: (keyof Api)[] = ['call', 'try_proposal'];
/** A browser opens six connections to a server. The changes take one, and the answer to a held call needs another. */
const MOST_HOLDABLE = 3;

/** Moves the token out of the address, so that it is in no bookmark or screenshot. */
function takeToken(): boolean {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!token) return false;
  sessionStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname);
  return true;
}

const authorization = () => ({ Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY) ?? ''}` });

async function follow(listener: Listener, signal: AbortSignal) {
  let delay = 250;
  while (!signal.aborted) {
    try {
      const response = await fetch('/api/events', { headers: authorization(), signal });
      if (response.status === 401 || response.status === 403) return listener.connection('refused');
      if (response.ok && response.body) {
        for await (const line of jsonLines(response.body)) {
          delay = 250;
          listener.connection('connected');
          listener.changes(line as Change[]);
        }
      }
    } catch {
      // A stream that breaks and one that ends both mean that the server has gone.
    }
    if (!signal.aborted) listener.connection('lost');
    await new Promise((resolve) => setTimeout(resolve, delay));
    delay = Math.min(delay * 2, LONGEST_RETRY_MS);
  }
}

async function post<M extends keyof Api>(method: M, params: Api[M]['params']): Promise<Api[M]['result']> {
  const response = await fetch(`/api/${method}`, {
    method: 'POST',
    headers: { ...authorization(), 'Content-Type': 'application/json' },
    body: writeJson(params),
  }).catch(() => {
    throw new Failure('UNREACHABLE', 'Toolcrib did not answer.', 'Check that `toolcrib ui` is still running.');
  });
  if (response.ok) return readJson(await response.text()) as Api[M]['result'];
  const body = await response.json().catch(() => null);
  throw Failure.from(body?.error ?? `Toolcrib answered with status ${response.status}.`);
}

export function httpBackend(): Backend {
  let holdable = 0;
  takeToken();
  // A restarted server's address differs only in its fragment, and opening that loads nothing.
  addEventListener('hashchange', () => takeToken() && location.reload());

  return {
    async call(method, params) {
      if (!HOLDABLE.includes(method)) return post(method, params);
      if (holdable >= MOST_HOLDABLE) {
        const message = `${MOST_HOLDABLE} calls from this page are still under way.`;
        throw new Failure('RATE_LIMITED', message, 'Answer or stop one of them first.');
      }
      holdable++;
      return post(method, params).finally(() => holdable--);
    },

    follow(listener) {
      const stop = new AbortController();
      void follow(listener, stop.signal);
      return () => stop.abort();
    },

    async saveText(name, text) {
      const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
      Object.assign(document.createElement('a'), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return name;
    },

    async openLink(url) {
      open(url, '_blank', 'noopener,noreferrer');
    },

    desktop: null,
  };
}
