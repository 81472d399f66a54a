/** The text of source files, each read once. */

import { textFromBase64 } from '../bytes.ts';
import { ToolError } from '../errors.ts';
import { ask } from '../host.ts';

const texts = new Map<string, string | undefined>();

/** Saves a request for a file that the job brought along. */
export function provideSource(path: string, text: string): void {
  texts.set(path, text);
}

export function readSource(path: string): string | undefined {
  if (texts.has(path)) return texts.get(path);
  try {
    texts.set(path, textFromBase64(ask<string>('fs_read', { path })));
  } catch (error) {
    if (!(error instanceof ToolError && error.code.startsWith('FILE_'))) throw error;
    texts.set(path, undefined);
  }
  return texts.get(path);
}
