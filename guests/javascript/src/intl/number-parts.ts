/** Divides a formatted number into parts as ICU does. FormatJS leaves the marks of text direction inside symbols. */

import type { Part } from './date-fields.ts';

const MARKED = /^([\u061c\u200e\u200f]*)(.*?)([\u061c\u200e\u200f]*)$/s;

function withoutMarks({ type, value }: Part): Part[] {
  const [, before = '', text = '', after = ''] = MARKED.exec(value) ?? [];
  return [
    { type: 'literal', value: before },
    { type, value: text },
    { type: 'literal', value: after },
  ].filter((part) => part.value);
}

export function regroup(parts: Part[]): Part[] {
  const grouped: Part[] = [];
  for (const part of parts.flatMap(withoutMarks)) {
    const last = grouped.at(-1);
    const earlier = grouped.at(-2);
    if (part.type === 'literal' && last?.type === 'literal') last.value += part.value;
    // A name of several words, such as `mil millones`, is one part.
    else if (part.type === 'compact' && last?.type === 'literal' && earlier?.type === 'compact') {
      earlier.value += last.value + part.value;
      grouped.pop();
    } else grouped.push(part);
  }
  return grouped;
}
