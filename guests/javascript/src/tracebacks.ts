/**
 * Names the tool's files in stack traces.
 * QuickJS calls all evaluated code `<input>`, so each file is evaluated at a range of line numbers of its own.
 */

import { shownPath } from './job.ts';
import { defineMembers } from './members.ts';

export interface Frame {
  name: string;
  file: string;
  line: number;
}

interface Source {
  path: string;
  text: string;
  /** The lines that come before its first. */
  offset: number;
}

/** Lower lines are left to what the tool itself passes to `eval`. */
const FIRST_OFFSET = 1000;
const SHOWN_FRAMES = 12;
const FRAME = /^\s*at (?:(.*) \()?<input>:(\d+)/gm;

const sources: Source[] = [];
const engineStack = Object.getOwnPropertyDescriptor(Error.prototype, 'stack') as { get(this: unknown): unknown };
/** Frames that the runner has put in the place of an error's own. */
const replacedStacks = new WeakMap<Error, string>();

/** The frames as the engine writes them, whatever the tool has made of `stack`. */
export function rawStack(error: Error): string {
  const stack: unknown = replacedStacks.get(error) ?? engineStack.get.call(error) ?? error.stack;
  return typeof stack === 'string' ? stack : '';
}

export function replaceStack(error: Error, stack: string): void {
  replacedStacks.set(error, stack);
}

/** Gives the number of empty lines to put before the file. */
export function registerSource(path: string, text: string): number {
  const last = sources.at(-1);
  const offset = last ? last.offset + last.text.split(/\r\n?|[\n\u2028\u2029]/).length + 2 : FIRST_OFFSET;
  sources.push({ path, text, offset });
  return offset;
}

/** Makes a problem that the loader found point at a line of a registered file. */
export function blame<T>(error: T, path: string, line: number): T {
  const source = sources.findLast((each) => each.path === path);
  if (source && error instanceof Error)
    replaceStack(error, `    at <input>:${source.offset + line}\n${rawStack(error)}`);
  return error;
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}

/** The frames in the tool and its libraries, innermost first. */
export function frames(error: unknown): Frame[] {
  const stack = error instanceof Error ? rawStack(error) : '';
  return [...stack.matchAll(FRAME)].flatMap(([, name = '', number]) => {
    const source = sources.findLast(({ offset }) => offset < Number(number));
    // The wrapper around a file ends on the line after it, where an unclosed bracket is noticed.
    const line = source && Math.min(Number(number) - source.offset, linesOf(source.text).length);
    return source && line ? [{ name: name.startsWith('<') ? '' : name, file: shownPath(source.path), line }] : [];
  });
}

/** The innermost frame in the tool's own files, or else in a library. */
export function locate(error: unknown): Frame | undefined {
  const all = frames(error);
  return all.find(({ file }) => !file.startsWith('/')) ?? all[0];
}

export function headline(error: Error): string {
  return error.message ? `${error.name}: ${error.message}` : error.name;
}

function trace(error: Error): string {
  const places = frames(error).map(({ name, file, line }) => (name ? `${name} (${file}:${line})` : `${file}:${line}`));
  const distinct = places.filter((place, index) => place !== places[index - 1]).slice(0, SHOWN_FRAMES);
  return [headline(error), ...distinct.map((place) => `    at ${place}`)].join('\n');
}

export function render(error: Error, depth = 0): string {
  const cause = error.cause instanceof Error && depth < 4 ? `\nCaused by ${render(error.cause, depth + 1)}` : '';
  return trace(error) + cause;
}

/** Has `stack` start with the message and name the tool's files, as in Node. */
export function installStacks(): void {
  const capture = Error.captureStackTrace.bind(Error);
  function captureStackTrace(target: Error, above: (...args: never[]) => unknown = captureStackTrace): void {
    capture(target, above);
    replaceStack(target, target.stack ?? '');
    target.stack = target instanceof Error ? trace(target) : 'Error';
  }
  defineMembers(Error, { captureStackTrace });
  Object.defineProperty(Error.prototype, 'stack', {
    get(this: Error): string | undefined {
      return engineStack.get.call(this) === undefined ? undefined : trace(this);
    },
  });
}
