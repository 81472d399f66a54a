/** Turns what a tool threw and did not handle into the protocol's error object. */

import { ToolError, wasRaised, type ErrorFields } from './errors.ts';
import { inspect } from './format.ts';
import { plain } from './plain.ts';
import { headline, locate, render } from './tracebacks.ts';

interface Report extends ErrorFields {
  raised?: boolean;
  file?: string;
  line?: number;
  traceback?: string;
}

const MAX_MESSAGE = 4000;
const MAX_TRACEBACK = 8000;
const MAX_CAUSES = 20;
const USE_MODULES = 'A tool is an ES module: use import and export.';
const MISSING_GLOBALS = new Map([
  ['require', USE_MODULES],
  ['module', USE_MODULES],
  ['exports', USE_MODULES],
  ['FormData', 'Send URLSearchParams, or build the multipart body with Buffer.concat.'],
  ['WebSocket', 'Use toolcrib.websocket.'],
  ['__dirname', 'Use import.meta.dirname.'],
  ['__filename', 'Use import.meta.filename.'],
]);

export const OUT_OF_MEMORY: Report = {
  code: 'OUT_OF_MEMORY',
  message: 'The tool ran out of memory.',
  suggestion: 'Work on the data in pieces, or raise limits.memory_mb.',
};

/** QuickJS throws null when it has no room even for the error. */
export function isOutOfMemory(error: unknown): boolean {
  if (error === null) return true;
  return error instanceof Error && error.name === 'InternalError' && error.message.startsWith('out of memory');
}

/** `error` and all that led to it, outermost first. */
function causes(error: Error): unknown[] {
  const found: unknown[] = [error];
  for (const each of found) {
    if (found.length > MAX_CAUSES) break;
    if (each instanceof Error && each.cause !== undefined) found.push(each.cause);
    if (each instanceof AggregateError) found.push(...(each.errors as unknown[]).slice(0, MAX_CAUSES));
  }
  return found;
}

function ownFields(error: ToolError): Report {
  const { code, message, parameter, expectedType, allowedRange, suggestion } = error;
  const texts = Object.entries({
    code,
    message,
    parameter,
    expected_type: expectedType,
    allowed_range: allowedRange,
    suggestion,
  });
  const given = texts.filter(([, value]) => value != null).map(([name, value]) => [name, String(value)] as const);
  let details: unknown;
  try {
    details = plain(error.details, 'details') ?? undefined;
  } catch (problem) {
    details = String(problem);
  }
  return { code: 'EXECUTION_FAILED', message: '', ...Object.fromEntries(given), details, raised: wasRaised(error) };
}

function classify(error: unknown): Report {
  const failed = (message: string, suggestion?: string) => ({ code: 'EXECUTION_FAILED', message, suggestion });
  if (isOutOfMemory(error)) return OUT_OF_MEMORY;
  if (error instanceof ToolError) return ownFields(error);
  if (!(error instanceof Error))
    return failed(`The tool threw ${inspect(error)}.`, 'Throw an Error, which knows its line.');
  // The stack check that the build adds to the engine throws this.
  if (error instanceof TypeError && error.message === 'stack exhausted') {
    return failed('The tool recursed too deeply.', 'Check the base case, or use a loop.');
  }
  for (const cause of causes(error)) {
    if (!(cause instanceof ToolError)) continue;
    // `fetch` wraps the host's error in a TypeError, as it does everywhere.
    if (cause.code === 'PERMISSION_DENIED' || (error instanceof TypeError && !wasRaised(cause)))
      return ownFields(cause);
  }
  const missing = error instanceof ReferenceError ? /^'?(\w+)'? is not defined/.exec(error.message)?.[1] : undefined;
  return failed(headline(error), MISSING_GLOBALS.get(missing ?? ''));
}

export function describe(error: unknown): Report {
  try {
    const report = { raised: false, ...classify(error) };
    report.message = report.message.slice(0, MAX_MESSAGE);
    const place = locate(error);
    if (!place) return report;
    return { ...report, file: place.file, line: place.line, traceback: render(error as Error).slice(0, MAX_TRACEBACK) };
  } catch (problem) {
    if (isOutOfMemory(problem) || isOutOfMemory(error)) return OUT_OF_MEMORY;
    return { code: 'EXECUTION_FAILED', message: 'The tool threw a value that cannot be read.', raised: false };
  }
}
