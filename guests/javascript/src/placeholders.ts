/** A tool holds a placeholder for each secret. Computing with one would give a wrong answer that looks right. */

import { toBytes, toLatin1, type Bytes } from './bytes.ts';
import { failure } from './errors.ts';

const PLACEHOLDER = /toolcrib-secret-([\w.-]+?)-placeholder/;
/** Longer than any placeholder. */
const OVERLAP = 256;

/** `action` is what cannot be done with it, such as `be decoded`. */
export function refusePlaceholder(text: string, action: string): void {
  const name = text.includes('toolcrib-secret-') ? PLACEHOLDER.exec(text)?.[1] : undefined;
  if (name === undefined) return;
  throw failure(
    'PERMISSION_DENIED',
    `The secret ${name} cannot ${action}: without the permission reveal, the tool holds only a placeholder for it.`,
    `Propose a version with permissions: {reveal: [${name}]}`,
  );
}

/** Gives a function that takes each piece of a hash's input in turn, and gives its bytes. */
export function hashInput(): (data: string | Bytes) => Uint8Array {
  let tail = '';
  return (data) => {
    const bytes = toBytes(data);
    const text = tail + toLatin1(bytes);
    refusePlaceholder(text, 'go into a hash or a signature');
    tail = text.slice(-OVERLAP);
    return bytes;
  };
}

/** The bytes of an input that comes in one piece. */
export const hashable = (data: string | Bytes) => hashInput()(data);
