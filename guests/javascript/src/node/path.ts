/** `node:path`, as on POSIX. On Windows the granted folders start with a drive, so such a path is absolute too. */

import posix from 'path-browserify';
import { job } from '../job.ts';

const DRIVE = /^[A-Za-z]:[\\/]/;

const slashed = (text: string) => (DRIVE.test(text) ? text.replaceAll('\\', '/') : text);
const rooted = (text: string) => (DRIVE.test(text) ? `/${slashed(text)}` : text);

function resolve(...parts: string[]): string {
  const all = [job.cwd, ...parts];
  const resolved = posix.resolve('/', ...all.map(rooted));
  return DRIVE.test(all.findLast(isAbsolute) ?? '') ? resolved.slice(1) : resolved;
}

function isAbsolute(text: string): boolean {
  return posix.isAbsolute(rooted(text));
}

const members = {
  basename: (text: string, ending?: string) => posix.basename(slashed(text), ending),
  delimiter: ':',
  dirname: (text: string) => posix.dirname(slashed(text)),
  extname: (text: string) => posix.extname(slashed(text)),
  format: (parts: Partial<posix.PathObject>) => posix.format({ ...parts, ext: parts.ext?.replace(/^(?=[^.])/, '.') }),
  isAbsolute,
  join: (...parts: string[]) => posix.join(...parts.map(slashed)),
  normalize: (text: string) => posix.normalize(slashed(text)),
  parse: (text: string) => posix.parse(slashed(text)),
  relative: (from: string, to: string) => posix.relative(rooted(resolve(from)), rooted(resolve(to))),
  resolve,
  sep: '/',
};

export const path = { ...members, posix: members };
