/** `node:fs`: whole files and folders, through the host. */

import { Buffer } from './buffer.ts';
import { bufferFromBase64, textFromBase64, toBase64, type Bytes } from '../bytes.ts';
import { ToolError, unsupported } from '../errors.ts';
import { ask } from '../host.ts';
import { path } from './path.ts';
import { Stats, type Described } from './stats.ts';
import { fileURLToPath } from './url.ts';

type Place = string | URL;
type Encoding = string | { encoding?: string | null; flag?: string; mode?: number | string } | null;

const CODES: Record<string, string> = { FILE_NOT_FOUND: 'ENOENT', FILE_ERROR: 'EIO', PERMISSION_DENIED: 'EACCES' };

class FileError extends Error {
  constructor(
    readonly code: string,
    readonly path: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(`${code}: ${message}`, options);
  }
}

function absolute(place: Place): string {
  if (typeof place !== 'string' && !(place instanceof URL))
    throw new TypeError('A path must be a string or a file: URL.');
  if (typeof place !== 'string') return fileURLToPath(place);
  // Only the host can tell whether a `..` follows a link.
  if (/[^./]\/\.\.(\/|$)/.test(place))
    return (path.isAbsolute(place) ? place : `${path.resolve()}/${place}`).replace(/\/+$/, '');
  return path.resolve(place);
}

/** Node's code for a failure that the kind of the file accounts for. */
function explain(op: string, at: string): string | undefined {
  if (op === 'fs_stat') return undefined;
  const found = existsSync(at) ? statSync(at) : undefined;
  if (!found?.isDirectory()) return found && op === 'fs_list' ? 'ENOTDIR' : undefined;
  if (op === 'fs_remove') return ask<string[]>('fs_list', { path: at }).length > 0 ? 'ENOTEMPTY' : undefined;
  return ['fs_read', 'fs_write', 'fs_copy'].includes(op) ? 'EISDIR' : undefined;
}

function request<T = null>(op: string, place: Place, fields?: object): T {
  const at = absolute(place);
  if (/[^/]\/+$/.test(String(place)) && existsSync(at) && !statSync(at)?.isDirectory())
    throw new FileError('ENOTDIR', at, `${at} is not a folder`);
  try {
    return ask<T>(op, { path: at, ...fields });
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const code = (error.code === 'FILE_ERROR' && explain(op, at)) || CODES[error.code];
    // A refusal stays attached, so that the caller learns which permission is missing.
    throw code ? new FileError(code, at, error.message, code === 'EACCES' ? { cause: error } : {}) : error;
  }
}

function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof FileError && error.code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Undefined for none. */
function encodingOf(options: Encoding | undefined): string | undefined {
  return (typeof options === 'string' ? options : options?.encoding)?.toLowerCase().replace('utf-8', 'utf8');
}

function mustBeFree(place: Place): void {
  if (existsSync(place)) throw new FileError('EEXIST', absolute(place), `${absolute(place)} exists`);
}

function write(place: Place, data: string | Bytes, options: Encoding | undefined, defaultFlag: string): void {
  const { flag = defaultFlag, mode } = (typeof options === 'object' ? options : undefined) ?? {};
  const encoding = encodingOf(options) ?? 'utf8';
  if (!/^[wa][xs]?\+?$/.test(flag)) throw unsupported(`writing with the flag ${flag}`, 'Use w, wx, a or ax.');
  if (flag.includes('x')) mustBeFree(place);
  const bytes = typeof data === 'string' && encoding !== 'utf8' ? Buffer.from(data, encoding) : data;
  const rights = typeof mode === 'string' ? parseInt(mode, 8) : mode;
  request('fs_write', place, { data: toBase64(bytes), append: flag.includes('a'), mode: rights });
}

export const constants = { F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1, COPYFILE_EXCL: 1 };

export function readFileSync(place: Place, options?: Encoding): string | Buffer {
  const content = request<string>('fs_read', place);
  const encoding = encodingOf(options);
  if (encoding === 'utf8') return textFromBase64(content);
  if (encoding === 'base64') return content;
  return encoding ? bufferFromBase64(content).toString(encoding) : bufferFromBase64(content);
}

export function writeFileSync(place: Place, data: string | Bytes, options?: Encoding): void {
  write(place, data, options, 'w');
}

export function appendFileSync(place: Place, data: string | Bytes, options?: Encoding): void {
  write(place, data, options, 'a');
}

export function copyFileSync(from: Place, to: Place, mode = 0): void {
  if (mode & constants.COPYFILE_EXCL) mustBeFree(to);
  request('fs_copy', from, { to: absolute(to) });
}

export function renameSync(from: Place, to: Place): void {
  request('fs_rename', from, { to: absolute(to) });
}

function describe(place: Place, link: boolean, options?: { throwIfNoEntry?: boolean }): Stats | undefined {
  const stat = () => new Stats(request('fs_stat', place, { link }));
  return options?.throwIfNoEntry === false ? unlessMissing(stat) : stat();
}

export function statSync(place: Place, options?: { throwIfNoEntry?: boolean }): Stats | undefined {
  return describe(place, false, options);
}

export function lstatSync(place: Place, options?: { throwIfNoEntry?: boolean }): Stats | undefined {
  return describe(place, true, options);
}

export function accessSync(place: Place, mode = constants.F_OK): void {
  if (mode & constants.X_OK) throw unsupported('asking whether a file is executable');
  const folder = statSync(place)?.isDirectory();
  if (mode & constants.W_OK) request('access', place, { write: true, folder });
}

export function existsSync(place: Place): boolean {
  if (!place) return false;
  try {
    return statSync(place) !== undefined;
  } catch (error) {
    if (error instanceof FileError) return false;
    throw error;
  }
}

export function readdirSync(place: Place, options?: { withFileTypes?: boolean; recursive?: boolean }): unknown[] {
  const { withFileTypes, recursive } = options ?? {};
  if (!withFileTypes && !recursive) return request('fs_list', place);
  const top = typeof place === 'string' ? place : absolute(place);
  const found: unknown[] = [];
  const folders = [''];
  for (const inner of folders) {
    const parentPath = inner ? path.join(top, inner) : top;
    for (const name of request<string[]>('fs_list', parentPath)) {
      const kind = new Stats(request<Described>('fs_stat', path.join(parentPath, name), { link: true }));
      if (recursive && kind.isDirectory()) folders.push(path.join(inner, name));
      found.push(withFileTypes ? Object.assign(kind, { name, parentPath, path: parentPath }) : path.join(inner, name));
    }
  }
  return found;
}

/** With `recursive`, gives the first folder that it made. */
export function mkdirSync(place: Place, options?: { recursive?: boolean }): string | undefined {
  const at = absolute(place);
  const found = existsSync(at) ? statSync(at) : undefined;
  if (found?.isDirectory() && options?.recursive) return undefined;
  if (found) throw new FileError('EEXIST', at, `${at} exists`);
  const make = () => request('fs_mkdir', at);
  // Parents are touched only when missing, since they may lie outside the grant.
  if (options?.recursive && unlessMissing(make) === null) return at;
  const first = options?.recursive && at !== '/' ? mkdirSync(path.dirname(at), options) : undefined;
  make();
  return first;
}

export function mkdtempSync(prefix: string): string {
  const folder = prefix + crypto.randomUUID().slice(0, 6);
  mkdirSync(folder);
  return folder;
}

export function rmSync(place: Place, options?: { recursive?: boolean; force?: boolean }): void {
  const at = absolute(place);
  const found = lstatSync(at, { throwIfNoEntry: !options?.force });
  if (found?.isDirectory() && !options?.recursive) throw new FileError('EISDIR', at, `${at} is a folder`);
  if (found) removeTree(at);
}

/** Trying to remove it first means that a link to a folder is removed, and never entered. */
function removeTree(at: string): void {
  try {
    request('fs_remove', at);
  } catch (error) {
    if (!(error instanceof FileError && error.code === 'ENOTEMPTY')) throw error;
    for (const name of request<string[]>('fs_list', at)) removeTree(`${at}/${name}`);
    request('fs_remove', at);
  }
}

export function unlinkSync(place: Place): void {
  rmSync(place);
}

export function rmdirSync(place: Place): void {
  const at = absolute(place);
  if (!statSync(at)?.isDirectory()) throw new FileError('ENOTDIR', at, `${at} is not a folder`);
  request('fs_remove', at);
}
