// Lists as people type them.

import { Failure } from '../backend/failure';

const parts = (text: string, separator: RegExp) => text.split(separator).flatMap((part) => part.trim() || []);

export const lines = (text: string) => parts(text, /\n/);

/** With commas between, or one a line. */
export const names = (text: string) => parts(text, /[,\n]/);

function pairs(text: string, form: RegExp, what: string, example: string): Record<string, string> {
  const pair = (line: string) => {
    const [, name, value = ''] = form.exec(line) ?? [];
    if (!name) throw new Failure('INVALID_INPUT', `\`${line}\` is not ${what}.`, `Write it as \`${example}\`.`);
    return [name, value];
  };
  return Object.fromEntries(lines(text).map(pair));
}

/** `NAME=value`, one a line. */
export const assignments = (text: string) => pairs(text, /^([^=]+?)\s*=\s*(.*)$/, 'a variable', 'NAME=value');

/** `Name: value` or `Name=value`, one a line. */
export const headers = (text: string) => pairs(text, /^([^:=\s]+)\s*[:=]\s*(.*)$/, 'a header', 'Name: value');
