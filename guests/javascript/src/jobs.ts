/** Takes a job's JSON and gives its outcome's. Never throws. */

import { textFromBase64 } from './bytes.ts';
import { coverageReport } from './coverage.ts';
import { collectGarbage } from './engine.ts';
import { failure } from './errors.ts';
import { settle } from './event-loop.ts';
import { describe, isOutOfMemory, OUT_OF_MEMORY } from './failures.ts';
import { toWire } from './host.ts';
import { job } from './job.ts';
import { importFile, provideSource, type Namespace } from './modules/loader.ts';
import { plain } from './plain.ts';
import { watchRejections } from './rejections.ts';
import { shutDown } from './shutdown.ts';
import { runTests } from './testing/session.ts';
import { rehearse } from './warming.ts';

type ToolFunction = (args: object) => unknown;

const OUT_OF_MEMORY_OUTCOME = toWire({ error: OUT_OF_MEMORY });

/** Given up when a job fails, so that a tool which took all memory leaves room for the report. */
const reserve = [new ArrayBuffer(256 << 10)];

function exported(module: Namespace, name: string): ToolFunction | undefined {
  const found = module[name];
  return typeof found === 'function' ? (found as ToolFunction) : undefined;
}

function call(module: Namespace): unknown {
  const name = job.function;
  const tool = exported(module, name);
  if (tool) return tool(job.args);
  const others = Object.keys(module).join(', ') || 'nothing';
  const message = `${job.entry} exports no function named ${name}. It exports ${others}.`;
  throw failure('EXECUTION_FAILED', message, `Write: export function ${name}(args) { ... }`);
}

function signatures(module: Namespace): object {
  const present = job.functions.filter((name) => exported(module, name));
  return Object.fromEntries(present.map((name) => [name, { parameters: [], open: true, positional_only: [] }]));
}

function perform(code: Uint8Array): unknown {
  if (job.mode === 'warm') {
    rehearse();
    return null;
  }
  const entry = `${job.root}/${job.entry}`;
  if (code.length > 0) provideSource(entry, textFromBase64(code.toBase64()));
  if (job.mode === 'call') {
    const result = plain(settle(call(settle(importFile(entry)))), 'result');
    shutDown();
    return result;
  }
  if (job.mode === 'load') return signatures(settle(importFile(entry)));
  if (job.mode === 'tests') return runTests();
  throw new Error(`Unknown mode ${job.mode}.`);
}

function report(outcome: object): string {
  return toWire(job.coverage ? { ...outcome, coverage: coverageReport() } : outcome);
}

export function run(text: string, code: Uint8Array): string {
  try {
    watchRejections();
    Object.assign(job, JSON.parse(text));
    return report({ ok: perform(code) });
  } catch (error) {
    reserve.length = 0;
    try {
      if (isOutOfMemory(error)) collectGarbage();
      return report({ error: describe(error) });
    } catch {
      return OUT_OF_MEMORY_OUTCOME;
    }
  }
}
