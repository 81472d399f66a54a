/** `toolcrib.websocket`: WebSockets, which the host holds for the tool until the call ends. */

import { textFromBase64, toBase64, type Bytes } from '../bytes.ts';
import { failure } from '../errors.ts';
import { ask } from '../host.ts';
import { refuseRoundedIntegers } from '../integers.ts';
import { plain } from '../plain.ts';

type Message = { text: string } | { data: string } | null;

class Connection {
  readonly #id: number;
  readonly #timeout?: number;

  constructor(id: number, timeout?: number) {
    this.#id = id;
    this.#timeout = timeout;
  }

  send(message: string | Bytes): void {
    ask('ws_send', {
      id: this.#id,
      ...(typeof message === 'string' ? { text: message } : { data: toBase64(message) }),
    });
  }

  sendJson(value: unknown): void {
    this.send(JSON.stringify(plain(value, 'message')));
  }

  /** The next message, or null once it is closed. After a TIMEOUT it is still open. */
  receive(timeout?: number): string | Uint8Array | null {
    const message = this.#next(timeout);
    return message && ('text' in message ? message.text : Uint8Array.fromBase64(message.data));
  }

  /** The next message, parsed. A close is an error here, since JSON has a null of its own. */
  receiveJson(timeout?: number): unknown {
    const message = this.#next(timeout);
    if (!message) throw failure('WEBSOCKET_ERROR', 'The WebSocket closed before a message came.');
    const text = 'text' in message ? message.text : textFromBase64(message.data);
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw failure('DATA_FORMAT_ERROR', `The WebSocket sent a message that is not JSON: ${text.slice(0, 100)}`);
    }
    refuseRoundedIntegers(text, 'The message');
    return value;
  }

  close(): void {
    ask('ws_close', { id: this.#id });
  }

  *[Symbol.iterator](): Iterator<string | Uint8Array> {
    for (let message = this.receive(); message !== null; message = this.receive()) yield message;
  }

  #next(timeout = this.#timeout): Message {
    return ask('ws_receive', { id: this.#id, timeout_s: timeout });
  }
}

export const websocket = {
  /** Opens a `ws` or `wss` address. `timeout` bounds the opening, and each later `receive`, in seconds. */
  connect(url: string | URL, { headers = {}, timeout }: { headers?: object; timeout?: number } = {}): Connection {
    const pairs = Object.entries(headers).map(([name, value]) => [name, String(value)]);
    return new Connection(ask('ws_open', { url: String(url), headers: pairs, timeout_s: timeout }), timeout);
  },
};
