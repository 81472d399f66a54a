/** The `toolcrib` module: what a tool can ask of Toolcrib. The host decides what is allowed. */

import { passedOn, ToolError, type ErrorFields } from '../errors.ts';
import { format } from '../format.ts';
import { ask, askForData } from '../host.ts';
import { plain } from '../plain.ts';

export { ToolError };
export { http } from './http.ts';
export { knowledge } from './knowledge.ts';
export { image, model } from './model.ts';
export { attach, breakLoop, cache, undo } from './outcome.ts';
export { sh } from './shell.ts';
export { conversation, state } from './state.ts';
export { websocket } from './websocket.ts';

const ACCIDENTS = ['PERMISSION_DENIED', 'EXECUTION_FAILED', 'TIMEOUT', 'OUT_OF_MEMORY', 'CANCELLED'];
const SHOWN_PROGRESS = 500;

let lastProgress: { fraction: number | null; message: string } = { fraction: null, message: '' };

/** Tells the caller how far the work is, from 0 to 1. `append` adds to the last message. */
export function progress(fraction?: number | string | null, message: unknown = '', { append = false } = {}): void {
  if (typeof fraction === 'string') return progress(null, fraction, typeof message === 'object' ? { ...message } : {});
  const given = fraction == null ? null : Math.min(1, Math.max(0, fraction));
  // The host shows only so much, and the end is the news.
  const joined = (lastProgress.message + String(message)).slice(-SHOWN_PROGRESS);
  lastProgress = append
    ? { fraction: given ?? lastProgress.fraction, message: joined }
    : { fraction: given, message: String(message) };
  ask('progress', lastProgress);
}

/** Sends the caller a piece of output now, ahead of the result. */
export function stream(text: unknown): void {
  ask('stream', { text: String(text) });
}

/** Adds a line to the result's `logs`. */
export function log(...parts: unknown[]): void {
  ask('log', { message: format(...parts) });
}

/** Adds to the result's `warnings`, which makes its status `partial`. */
export function warn(message: unknown): void {
  ask('warn', { message: String(message) });
}

/** Gives another tool's `result`, or throws its error. */
export function call(name: unknown, args: object = {}): unknown {
  const request = { name: String(name), args: plain(args, 'args') };
  const { result, error } = askForData<{ result: unknown; error?: ErrorFields | null }>(
    `The result of ${request.name}`,
    'call',
    request,
  );
  if (!error) return result;
  throw ACCIDENTS.includes(error.code) ? passedOn(error) : new ToolError(error.code, error.message, error);
}

/** Calls the export `name` of `code` in a child that has no grants, and gives what it returns. */
export function isolated(
  code: string,
  name: string,
  args: object = {},
  { files, timeout }: { files?: Record<string, string>; timeout?: number } = {},
): unknown {
  return askForData(
    `The result of ${name}`,
    'isolated',
    plain({ code, function: name, args, files, timeout_s: timeout }, 'isolated') as object,
  );
}

/** Who is calling. `history` adds the conversation, and needs that permission. */
export function agent({ history = false }: { history?: boolean } = {}): object {
  return askForData('The conversation', 'agent', { history });
}
