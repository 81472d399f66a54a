/** Runs jobs in the real component, with a host that serves files from memory and answers as a test tells it to. */

import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path/posix';
import { instantiate } from './instance.ts';
import { timeZone } from './zones.ts';

export type Request = Record<string, unknown> & { op: string };
/** A string is the reply's JSON, for what a JavaScript value cannot hold. */
type Reply = { ok: unknown } | { error: object } | string;

export interface Script {
  /** Relative paths are in the tool. */
  files?: Record<string, string>;
  job?: object;
  answers?: Record<string, (request: Request) => Reply>;
}

interface Outcome {
  ok?: unknown;
  error?: Record<string, unknown>;
  coverage?: unknown;
  requests: Request[];
  logs: unknown[];
}

export const REFUSAL = {
  code: 'PERMISSION_DENIED',
  message: 'the tool may not',
  suggestion: 'Propose a version that may',
};
export const base64 = (data: string | number[]) => Buffer.from(data as string).toString('base64');

/** Folders are null. Anything under `/denied` is refused. */
function answerFile(disk: Map<string, Buffer | null>, request: Request): Reply {
  const path = request.path as string;
  const found = disk.get(path);
  const inside = [...disk.keys()].filter((other) => other !== path && dirname(other) === path);
  const failed = (code: string) => ({ error: { code, message: `${path}: cannot` } });
  const creates = request.op === 'fs_write' || request.op === 'fs_mkdir';
  if (path.startsWith('/denied')) return { error: REFUSAL };
  if (!disk.has(creates ? dirname(path) : path)) return failed('FILE_NOT_FOUND');
  switch (request.op) {
    case 'fs_read':
      return found ? { ok: found.toString('base64') } : failed('FILE_ERROR');
    case 'fs_stat':
      return { ok: { directory: !found, size: found?.length ?? 0 } };
    case 'fs_list':
      return { ok: inside.map((other) => other.slice(path.length + 1)).sort() };
    case 'fs_remove':
      if (inside.length > 0) return failed('FILE_ERROR');
      disk.delete(path);
      return { ok: null };
    case 'fs_copy':
    case 'fs_rename':
      if (request.op === 'fs_rename') disk.delete(path);
      disk.set(request.to as string, found ?? null);
      return { ok: null };
    case 'fs_mkdir':
      disk.set(path, null);
      return { ok: null };
    default:
      disk.set(
        path,
        Buffer.concat([...(request.append && found ? [found] : []), Buffer.from(request.data as string, 'base64')]),
      );
      return { ok: null };
  }
}

/** Calls `tool` in `source`, unless the script's `job` says otherwise. */
export function run(source: string, { files = {}, job, answers = {} }: Script = {}): Outcome {
  const disk = new Map<string, Buffer | null>([['/scratch', null]]);
  for (const [name, text] of Object.entries(files)) {
    const path = name.startsWith('/') ? name : `/tool/${name}`;
    disk.set(path, Buffer.from(text));
    for (let folder = dirname(path); folder !== '/'; folder = dirname(folder)) disk.set(folder, null);
  }
  const requests: Request[] = [];
  const answer = (request: Request): Reply => {
    requests.push(request);
    const scripted = answers[request.op];
    if (scripted) return scripted(request);
    if (request.op === 'time_zone') return { ok: timeZone(request.zone as string, request.at as number) };
    if (request.op === 'fs_read' && String(request.path).startsWith('/javascript/')) {
      return { ok: readFileSync(`${process.env.TRANSPILED_GUEST}${String(request.path)}`, 'base64') };
    }
    if (request.op.startsWith('fs_')) return answerFile(disk, request);
    return { ok: request.op === 'random' ? randomBytes(32).toString('base64') : null };
  };
  const guest = instantiate((text) => {
    const reply = answer(JSON.parse(text) as Request);
    return typeof reply === 'string' ? reply : JSON.stringify(reply);
  });
  guest.run('{"mode": "warm", "cwd": "/"}', new Uint8Array());
  const common = { root: '/tool', entry: 'implementation.js', paths: [], env: {}, cwd: '/scratch', coverage: false };
  const whole = JSON.stringify({ mode: 'call', function: 'tool', args: {}, ...common, ...job });
  const outcome = JSON.parse(guest.run(whole, Buffer.from(source))) as object;
  return { ...outcome, requests, logs: requests.filter(({ op }) => op === 'log').map(({ message }) => message) };
}

/** Runs `body` as an async tool, with its first line on line 1. */
export function runBody(body: string, script?: Script): Outcome {
  const imports = "import toolcrib from 'toolcrib'; import fs from 'node:fs'; import assert from 'node:assert';";
  return run(`${imports} export async function tool(args) { ${body}\n}`, script);
}

/** What `body` returns. Its error fails the test. */
export function resultOf(body: string, script?: Script): unknown {
  const { ok, error } = runBody(body, script);
  if (error) throw new Error(JSON.stringify(error));
  return ok;
}
