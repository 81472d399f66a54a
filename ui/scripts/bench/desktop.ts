// The real window, which is WebKitGTK, on a virtual display.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Core } from '../../tests/rig/core';
import { Display, stop, type Area } from './display';
import { callOf, PRELUDE, VERDICT, waitFor, type Driver, type Engine } from './driver';

const PATIENCE_MS = 90_000;
const POLL_MS = 5;
const SETTLE_MS = 2000;
const X_KEYS: Record<string, string> = { '/': 'slash', ' ': 'space', Backspace: 'BackSpace' };

async function until(what: string, condition: () => boolean | Promise<boolean>) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(POLL_MS);
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function post<T>(url: string, body: object): Promise<T> {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebDriver: ${value.error}: ${value.message}`);
  return value;
}

export async function desktop(core: Core): Promise<Engine> {
  const binary = join(dirname(core.env.TOOLCRIB_BIN ?? ''), 'toolcrib-desktop');
  const args = ['--home', core.home, '--project', core.project];
  const webkitSettings = Object.entries(process.env).filter(([name]) => name.startsWith('WEBKIT_'));
  const display = new Display(core.scratch, { ...core.env, ...Object.fromEntries(webkitSettings) });
  const xdotool = (...words: string[]) => promisify(execFile)('xdotool', words, { env: display.env });

  async function startDriven() {
    const port = await freePort();
    const server = display.start('WebKitWebDriver', [`--port=${port}`], { TAURI_WEBVIEW_AUTOMATION: 'true' });
    const address = `http://127.0.0.1:${port}`;
    await until('WebDriver', () => fetch(`${address}/status`).then(Boolean, () => false));
    const alwaysMatch = { 'webkitgtk:browserOptions': { binary, args }, timeouts: { script: 600_000 } };
    const session = await post<{ sessionId: string }>(`${address}/session`, { capabilities: { alwaysMatch } });
    const page: Driver = {
      evaluate(work, argument) {
        const script = `${PRELUDE} return ${callOf(work, argument)}`;
        return post(`${address}/session/${session.sessionId}/execute/sync`, { script, args: [] });
      },
      press: async (key) => void (await xdotool('key', '--delay', '0', X_KEYS[key] ?? key)),
    };
    await waitFor(page, VERDICT);
    await xdotool('search', '--onlyvisible', '--name', '^Toolcrib$', 'windowfocus', '--sync');
    return { page, server };
  }

  /** Where the first proposal's verdict is on the display, and how it looks there. */
  async function findVerdict() {
    const { page, server } = await startDriven();
    await sleep(SETTLE_MS);
    const area = await page.evaluate((verdict): Area => {
      const { x, y, width, height } = document.querySelector(verdict)?.getBoundingClientRect() ?? new DOMRect();
      const menuBar = outerHeight - innerHeight;
      return { x: Math.round(x), y: Math.round(y) + menuBar, width: Math.round(width), height: Math.round(height) };
    }, VERDICT);
    const pixels = display.pixels(area);
    await stop(server);
    return { area, pixels };
  }

  /** From starting the program, with no WebDriver, until the display has those pixels. */
  async function firstScreen({ area, pixels }: { area: Area; pixels: Buffer }) {
    const isShown = () => display.pixels(area).equals(pixels);
    await until('the last window to go', () => !isShown());
    await sleep(SETTLE_MS);
    const started = performance.now();
    const program = display.start(binary, args);
    await until('the first screen', isShown);
    const time = performance.now() - started;
    await stop(program);
    return time;
  }

  await display.connect();
  // Out of the window, so that nothing is drawn as pointed at.
  await xdotool('mousemove', '9999', '9999');
  return {
    name: 'the desktop window',
    async firstScreens(loads) {
      const verdict = await findVerdict();
      const times = [];
      while (times.length < loads) times.push(await firstScreen(verdict));
      return { 'from starting the program': times };
    },
    open: async () => (await startDriven()).page,
    close: () => display.close(),
  };
}
