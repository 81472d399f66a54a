/** Moves between text, bytes and the protocol's base64. Native functions do the work: a loop in QuickJS is far slower. */

import { Buffer } from './node/buffer.ts';

// A tool finds another `atob`.
const { atob } = globalThis;

export type Bytes = ArrayBufferLike | ArrayBufferView;

export function isBytes(value: unknown): value is Bytes {
  return value instanceof ArrayBuffer || value instanceof SharedArrayBuffer || ArrayBuffer.isView(value);
}

/** The same memory as a Uint8Array, or text as UTF-8. */
export function toBytes(data: string | Bytes): Uint8Array {
  if (typeof data === 'string') return Uint8Array.fromBase64(toBase64(data));
  if (!isBytes(data)) throw new TypeError(`Expected a string or bytes, not ${typeof data}.`);
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

export function toBase64(data: string | Bytes): string {
  return typeof data === 'string' ? btoa(unescape(encodeURIComponent(data.toWellFormed()))) : toBytes(data).toBase64();
}

/** One character for each byte. */
export function toLatin1(data: Bytes): string {
  return atob(toBytes(data).toBase64());
}

/** Reads UTF-8, with U+FFFD for what is not. */
export function textFromBase64(base64: string): string {
  try {
    return decodeURIComponent(escape(atob(base64)));
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
    return bufferFromBase64(base64).toString('utf8');
  }
}

export function bufferFromBase64(base64: string): Buffer {
  return Buffer.from(Uint8Array.fromBase64(base64).buffer);
}

export function withoutByteOrderMark(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}
