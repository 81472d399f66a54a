/** `process`: the job's environment and working folder. */

import { failure } from '../errors.ts';
import { nextTick } from '../event-loop.ts';
import { ask } from '../host.ts';
import { job } from '../job.ts';

const output = {
  /** The logs take whole lines, so each write is one. */
  write(text: unknown): boolean {
    ask('log', { message: String(text).replace(/\n$/, '') });
    return true;
  },
};

export const process = {
  get env(): Record<string, string> {
    return job.env;
  },
  argv: [],
  platform: 'wasi',
  stdout: output,
  stderr: output,
  cwd: () => job.cwd,
  nextTick,
  exit(code = 0): never {
    throw failure(
      'EXECUTION_FAILED',
      `The tool called process.exit(${code}) and gave no result.`,
      'Return a value, or throw a ToolError.',
    );
  },
};
