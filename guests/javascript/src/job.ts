/** What the host asked for. An instance serves one job, so the rest of the runner reads it from here. */

export interface Job {
  mode: string;
  root: string;
  entry: string;
  paths: string[];
  env: Record<string, string>;
  cwd: string;
  /** An IANA name. */
  time_zone: string;
  coverage: boolean;
  functions: string[];
  function: string;
  args: object;
  files: string[];
  fail_fast: boolean;
}

export const job: Job = {
  mode: '',
  root: '/tool',
  entry: '',
  paths: [],
  env: {},
  cwd: '/',
  time_zone: 'UTC',
  coverage: false,
  functions: [],
  function: '',
  args: {},
  files: [],
  fail_fast: false,
};

/** How reports name a file: the tool's own are relative to its folder. */
export function shownPath(path: string): string {
  return path.startsWith(`${job.root}/`) ? path.slice(job.root.length + 1) : path;
}
