// A ticket tracker on loopback, which remembers what was posted to it, and a tool that uses it.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export class Tracker {
  /** The title of each ticket. */
  titles: string[] = [];

  #server = createServer(async (request, response) => {
    if (request.method === 'POST') this.titles.push(((await json(request)) as { title: string }).title);
    response.end(JSON.stringify({ id: this.titles.length }));
  });

  get host() {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  /** A tool that reads who it is, and then posts a ticket `times` times. */
  tool(name: string, more: object = {}) {
    const base = `http://${this.host}`;
    return {
      name,
      description: 'File a ticket in the tracker and return its id.',
      parameters: {
        title: { type: 'string', required: true, description: 'Its title.' },
        times: { type: 'integer', default: 1, minimum: 1, maximum: 3, description: 'How many to file.' },
      },
      code: `import json, urllib.request as web

def ${name}(title, times=1):
    web.urlopen("${base}/me").read()
    headers = {"Content-Type": "application/json", "X-Team": "facilities"}
    for copy in range(times):
        body = json.dumps({"title": title, "copy": copy}).encode()
        answer = json.load(web.urlopen(web.Request("${base}/tickets?notify=all", body, headers)))
    return answer["id"]
`,
      permissions: { net: [this.host] },
      examples: [
        {
          args: { title: 'Printer jam' },
          http: [
            { url: `${base}/me`, body: {} },
            { url: `${base}/tickets`, method: 'POST', body: { id: 5 } },
          ],
          result: 5,
        },
      ],
      ...more,
    };
  }
}
