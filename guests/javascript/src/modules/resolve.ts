/** Finds the file that an import names, in the tool or in a library skill. */

import posix from 'path-browserify';
import { failure } from '../errors.ts';
import { job, shownPath } from '../job.ts';
import { BUILTIN_NAMES } from './builtins.ts';
import { readSource } from './sources.ts';

const LIBRARIES = '/libraries';
const ENDINGS = ['.js', '.mjs', '.ts', '/index.js', '/index.ts', '/implementation.js', '/implementation.ts'];
/** Those that may be imported without `node:`, and so are no packages. */
const NODE_MODULES =
  /^(node:|(assert|async_hooks|child_process|cluster|dgram|dns|events|http2?|https|module|net|os|path|perf_hooks|querystring|readline|stream|string_decoder|timers|tls|tty|util|v8|vm|worker_threads|zlib)(\/|$))/;

function libraries(): string[] {
  return job.paths.filter((path) => path.startsWith(`${LIBRARIES}/`));
}

function inLibrary(specifier: string): string {
  const [name = '', ...rest] = specifier.split('/');
  const folder = libraries().find((path) => path.replaceAll('_', '-') === `${LIBRARIES}/${name.replaceAll('_', '-')}`);
  if (folder) return posix.resolve(folder, ...rest);
  const suggestion = `Import the tool's own files as ./NAME.js, a library skill by its name, or ${BUILTIN_NAMES}.`;
  const reason = NODE_MODULES.test(specifier)
    ? "the sandbox does not support that module of Node's"
    : 'the sandbox has no npm packages, and none can be installed';
  throw failure('EXECUTION_FAILED', `Cannot import ${specifier}: ${reason}.`, suggestion);
}

export function resolveFile(specifier: string, importer: string): string {
  const wanted = specifier.replace(/^file:\/\//, '');
  const base = /^\.{0,2}(\/|$)/.test(wanted) ? posix.resolve(posix.dirname(importer), wanted) : inLibrary(wanted);
  if (![job.root, ...libraries()].some((folder) => `${base}/`.startsWith(`${folder}/`))) {
    throw failure('EXECUTION_FAILED', `Cannot import ${specifier}: it is outside the tool and its libraries.`);
  }
  // TypeScript names a file by what it would be compiled to.
  const source = base.replace(/\.js$/, '.ts');
  const path = [base, source, ...ENDINGS.map((ending) => base + ending)].find((each) => readSource(each) !== undefined);
  if (path) return path;
  throw failure(
    'EXECUTION_FAILED',
    `Cannot import ${specifier}: there is no file ${shownPath(base)}.`,
    "Add it to the tool's files.",
  );
}
