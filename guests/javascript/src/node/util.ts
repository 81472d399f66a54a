/** `node:util`. */

import * as shown from '../format.ts';
import { equal } from '../testing/equality.ts';

export { TextDecoder, TextEncoder } from '../web/encoding.ts';

export const format = shown.exactly(shown.format);
export const inspect = Object.assign(shown.exactly(shown.inspect), { custom: shown.inspect.custom });
export const isDeepStrictEqual = (a: unknown, b: unknown) => equal(a, b, 'strict');
