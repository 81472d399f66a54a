/** `node:util`. */

import { equal } from '../testing/equality.ts';

export { TextDecoder, TextEncoder } from '../web/encoding.ts';
export { format, inspect } from '../format.ts';

export const isDeepStrictEqual = (a: unknown, b: unknown) => equal(a, b, 'strict');
