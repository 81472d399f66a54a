// A virtual X display with a session bus of its own, whose pixels can be read as they are drawn.

import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { SIZE } from './driver';

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

const PIXEL_BYTES = 4;

/** Where the pixels start in an XWD file: after its header and its colours. */
function pixelsOffset(file: number) {
  const header = Buffer.alloc(80);
  readSync(file, header, 0, header.length, 0);
  const [headerBytes, colours, colourBytes] = [header.readUInt32BE(0), header.readUInt32BE(76), 12];
  return headerBytes + colours * colourBytes;
}

async function firstLine({ stdout, spawnfile }: ChildProcess) {
  if (stdout) for await (const line of createInterface(stdout)) return line;
  throw new Error(`${spawnfile} did not start.`);
}

/** Ends a process that `Display.start` gave, with all that it started. */
export async function stop(child: ChildProcess) {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  process.kill(-child.pid);
  await once(child, 'exit');
}

export class Display {
  readonly #folder: string;
  readonly env: NodeJS.ProcessEnv;
  #started: ChildProcess[] = [];

  constructor(folder: string, env: NodeJS.ProcessEnv) {
    this.#folder = folder;
    this.env = { ...env, GDK_BACKEND: 'x11', NO_AT_BRIDGE: '1' };
  }

  async connect() {
    const screen = ['-screen', '0', `${SIZE.width}x${SIZE.height}x24`, '-fbdir', this.#folder, '-noreset'];
    this.env.DISPLAY = `:${await firstLine(this.start('Xvfb', ['-displayfd', '1', ...screen]))}`;
    this.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(this.start('dbus-daemon', ['--session', '--print-address']));
  }

  start(command: string, args: string[], more: NodeJS.ProcessEnv = {}) {
    const env = { ...this.env, ...more };
    const child = spawn(command, args, {
      env,
      cwd: this.#folder,
      detached: true,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.#started.push(child);
    return child;
  }

  pixels({ x, y, width, height }: Area) {
    const file = openSync(join(this.#folder, 'Xvfb_screen0'), 'r');
    const start = pixelsOffset(file);
    const rowBytes = width * PIXEL_BYTES;
    const pixels = Buffer.alloc(height * rowBytes);
    for (let row = 0; row < height; row++) {
      readSync(file, pixels, row * rowBytes, rowBytes, start + ((y + row) * SIZE.width + x) * PIXEL_BYTES);
    }
    closeSync(file);
    return pixels;
  }

  async close() {
    for (const child of this.#started.toReversed()) await stop(child);
  }
}
