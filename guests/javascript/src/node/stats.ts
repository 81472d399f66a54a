/** What `node:fs` says of a file. The host tells only its kind, its size and when it was changed. */

import { unsupported } from '../errors.ts';

export interface Described {
  directory: boolean;
  size: number;
  link?: boolean;
  /** In milliseconds since the epoch. */
  modified?: number | null;
}

const UNKNOWN = 'atime atimeMs birthtime birthtimeMs blksize blocks ctime ctimeMs dev gid ino mode nlink rdev uid';

export class Stats {
  readonly #described: Described;
  readonly size: number;

  constructor(described: Described) {
    this.#described = described;
    this.size = described.size;
  }

  get mtimeMs(): number {
    const { modified } = this.#described;
    if (modified == null) throw unsupported('the time at which this file was changed');
    return modified;
  }

  get mtime(): Date {
    return new Date(Math.round(this.mtimeMs));
  }

  isDirectory(): boolean {
    return this.#described.directory;
  }

  isFile(): boolean {
    return !this.isDirectory() && !this.isSymbolicLink();
  }

  isSymbolicLink(): boolean {
    return this.#described.link ?? false;
  }
}

for (const name of UNKNOWN.split(' ')) {
  Object.defineProperty(Stats.prototype, name, {
    get() {
      throw unsupported(`a file's ${name}`, 'Use its size, its mtime or its kind.');
    },
  });
}
