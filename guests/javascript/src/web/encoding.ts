/** `TextEncoder` and `TextDecoder`, and the text of a response. The host has the tables of the East Asian encodings. */

import { getBOMEncoding, normalizeEncoding, TextDecoder as LiteDecoder } from '@exodus/bytes/encoding-lite.js';
import { textFromBase64, toBase64, toLatin1, withoutByteOrderMark, type Bytes } from '../bytes.ts';
import { failure, ToolError, unsupported } from '../errors.ts';
import { ask } from '../host.ts';

export { TextEncoder } from '@exodus/bytes/encoding-lite.js';

const MULTI_BYTE = ['big5', 'euc-jp', 'euc-kr', 'gb18030', 'gbk', 'iso-2022-jp', 'shift_jis'];

export class TextDecoder extends LiteDecoder {
  override decode(input?: Bytes | null, options?: { stream?: boolean }): string {
    const { encoding: charset, fatal } = this;
    if (!MULTI_BYTE.includes(charset)) return super.decode(input as Uint8Array, options);
    if (options?.stream) throw unsupported(`decoding ${charset} as a stream`, 'Join the bytes, and decode them once.');
    try {
      return ask<string>('decode', { data: toBase64(input ?? ''), charset, fatal });
    } catch (error) {
      if (!(error instanceof ToolError && error.code === 'DATA_FORMAT_ERROR')) throw error;
      throw new TypeError(`The encoded data was not valid for encoding ${charset}`);
    }
  }
}

/** Goes by a byte order mark, or else the charset that `contentType` declares, or else UTF-8. */
export function decodeBody(base64: string, contentType: string | null): string {
  const label = /;\s*charset\s*=\s*["']?([^\s;,"']+)/i.exec(contentType ?? '')?.[1] ?? 'utf-8';
  const encoding = getBOMEncoding(Uint8Array.fromBase64(base64.slice(0, 4))) ?? normalizeEncoding(label);
  if (encoding === 'utf-8') return withoutByteOrderMark(textFromBase64(base64));
  const bytes = Uint8Array.fromBase64(base64);
  if (encoding && encoding !== 'replacement') return new TextDecoder(encoding).decode(bytes);
  // Printable ASCII means the same in nearly every charset.
  const text = toLatin1(bytes);
  if (!/[^\t\n\r -~]/.test(text)) return text;
  throw failure('DATA_FORMAT_ERROR', `The response is in the charset ${label}, which is unknown.`, 'Read its bytes.');
}
