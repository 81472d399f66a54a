// An MCP server on loopback that wants an OAuth token, and is its own provider.

import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Reply = [status: number, body?: object, headers?: Record<string, string>];

const RESULTS: Record<string, object> = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  },
  'tools/list': { tools: [{ name: 'count', description: 'Count the notes.', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: 'Three.' }] },
};

export class Guarded {
  /** Whether the person at the provider's page agrees. */
  agrees = true;
  /** Those that it takes. */
  tokens: string[] = [];
  #issued = 0;

  #server = createServer(async (request, response) => {
    const [status, body, headers] = await this.#answer(request);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });

  get origin() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage): Promise<Reply> {
    const { origin } = this;
    const { pathname, searchParams } = new URL(request.url ?? '', origin);
    const body = await text(request);
    switch (pathname) {
      case '/.well-known/oauth-authorization-server':
        return [
          200,
          {
            issuer: origin,
            authorization_endpoint: `${origin}/authorize`,
            token_endpoint: `${origin}/token`,
            registration_endpoint: `${origin}/register`,
          },
        ];
      case '/register':
        return [201, { ...JSON.parse(body), client_id: 'registered' }];
      case '/authorize': {
        const answer = this.agrees ? 'code=agreed' : 'error=access_denied';
        const location = `${searchParams.get('redirect_uri')}?${answer}&state=${searchParams.get('state')}`;
        return [302, undefined, { location }];
      }
      case '/token':
        if (new URLSearchParams(body).get('code') !== 'agreed') return [400, { error: 'invalid_grant' }];
        this.tokens.push(`made-up-token-${++this.#issued}`);
        return [200, { access_token: this.tokens.at(-1), token_type: 'Bearer', refresh_token: 'made-up-refresh' }];
      case '/mcp': {
        if (!this.tokens.some((token) => request.headers.authorization === `Bearer ${token}`))
          return [401, {}, { 'www-authenticate': 'Bearer scope="notes:read"' }];
        if (request.method !== 'POST') return [405];
        const { id, method } = JSON.parse(body);
        return id === undefined ? [202] : [200, { jsonrpc: '2.0', id, result: RESULTS[method] ?? {} }];
      }
      default:
        return [404];
    }
  }
}
