// Measures the window on a large library, and prints the figures. Name `chromium` or `desktop` to measure only that.

import { execFileSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Core, ROOT } from '../tests/rig/core';
import { multiplier } from '../tests/rig/specs';
import { chromium } from './bench/chromium';
import { desktop } from './bench/desktop';
import { PROPOSAL, VERDICT, waitFor, type Driver, type Engine } from './bench/driver';

const ENGINES: Record<string, (core: Core) => Promise<Engine>> = { chromium, desktop };

const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true });
const scaled = (full: number) => (values.quick ? Math.ceil(full / 10) : full);

const TOOLS = scaled(10_000);
const PROPOSALS = scaled(500);
const DIFF_LINES = 5000;
const LOADS = scaled(7);
const MOVES = scaled(60);
const READING_MS = 500;
const BETWEEN_KEYS_MS = 120;
const FRAMES = scaled(400);
const PIXELS_A_FRAME = 60;

const TOOL_ROW = '[aria-label=Tools] a';

function print(what: string, times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => `${sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(0)} ms`;
  console.log(`| ${what} | ${times.length} | ${at(0.5)} | ${at(0.95)} | ${at(1)} | ${loadavg()[0]?.toFixed(1)} |`);
}

/** A median hides stalls, so the row also names the rate over the whole scroll. */
function printFrames(what: string, gaps: number[]) {
  const seconds = gaps.reduce((sum, gap) => sum + gap) / 1000;
  print(`${what} (${(gaps.length / seconds).toFixed(0)} a second)`, gaps);
}

type Timed = typeof globalThis & { keyTime: Promise<number> };

/** From a key's own timestamp to the end of the first frame in which `watched` has other text, if one is given. */
async function timeKey(page: Driver, keys: string[], watched?: string) {
  await page.evaluate(
    ({ last, watched }) => {
      const read = () => watched && document.querySelector(watched)?.textContent;
      const before = read();
      (globalThis as Timed).keyTime = new Promise((resolve) => {
        const onkeydown = ({ key, timeStamp }: KeyboardEvent) => {
          if (key !== last) return;
          removeEventListener('keydown', onkeydown, true);
          // WebKitGTK converts the stamp from the display's clock, and can put it a little in the future.
          const pressed = Math.min(timeStamp, performance.now());
          const look = () => {
            if (watched && read() === before) requestAnimationFrame(look);
            else setTimeout(() => resolve(performance.now() - pressed));
          };
          requestAnimationFrame(look);
        };
        addEventListener('keydown', onkeydown, true);
      });
    },
    { last: keys.at(-1), watched },
  );
  for (const key of keys) await page.press(key);
  const time = await page.evaluate(() => (globalThis as Timed).keyTime, null);
  await sleep(BETWEEN_KEYS_MS);
  return time;
}

async function moving(page: Driver, pause: number) {
  const times = [];
  while (times.length < MOVES) {
    await sleep(pause);
    times.push(await timeKey(page, ['j'], `${PROPOSAL} h2`));
  }
  return times;
}

async function typing(page: Driver, words: string[]) {
  await timeKey(page, ['/']);
  const times = [];
  for (const word of words) {
    for (const key of [...word, ...Array<string>(word.length).fill('Backspace')])
      times.push(await timeKey(page, [key]));
  }
  await timeKey(page, ['Escape']);
  return times;
}

/** The gaps between frames. */
function scrolling(page: Driver, selector: string) {
  return page.evaluate(
    async ({ selector, frames, step }) => {
      const scroller = document.querySelector(selector);
      if (!scroller) throw new Error(`The page has no ${selector}`);
      const gaps = [];
      for (let last = await new Promise(requestAnimationFrame); gaps.length < frames;) {
        scroller.scrollTop += step;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
      }
      if (scroller.scrollTop < (frames * step) / 2) throw new Error(`${selector} did not scroll`);
      return gaps;
    },
    { selector, frames: FRAMES, step: PIXELS_A_FRAME },
  );
}

/** Puts plain text in the diff's place, with no script behind it. How that scrolls is the most that the engine can do. */
function showPlainText(page: Driver) {
  return page.evaluate(
    ({ selector, text }) => {
      const scroller = document.querySelector(selector);
      const plain = scroller?.cloneNode();
      if (!plain) throw new Error(`The page has no ${selector}`);
      plain.appendChild(document.createElement('pre')).textContent = text;
      scroller?.replaceWith(plain);
    },
    { selector: `${PROPOSAL} .scroller`, text: longTool(1).code + longTool(2).code },
  );
}

/** Every line differs between two factors, so the diff has twice the lines of the file. */
function longTool(factor: number) {
  const lines = Array.from({ length: DIFF_LINES / 2 }, (_, n) => `LIMIT_${n} = max(${n}, ${factor})  # row ${n}\n`);
  const spec = multiplier('long_table');
  return { ...spec, code: lines.join('') + spec.code, priority: 'low' };
}

/** Answers with the id of the proposal that has the long diff. */
async function fill(core: Core) {
  // With a model in the cache, the first search would start to index the library, beside all that is timed after it.
  await core.cli(['config', 'set', 'search_model', 'none']);
  const args = [join(ROOT, 'benchmarks/fill_home.py'), core.home, '--tools', `${TOOLS}`, '--proposals', `${PROPOSALS}`];
  execFileSync('python3', args, {
    env: { ...process.env, ...core.env, HOME: process.env.HOME },
    stdio: ['ignore', 2, 2],
  });
  await core.install(longTool(1));
  const { id } = await core.propose(longTool(2));
  // This finishes the mutation run, which each start of the window would otherwise take up.
  await core.proposal(id);
  return id;
}

async function measure(engine: Engine, longDiff: number) {
  console.log(`\nIn ${engine.name}:\n`);
  console.log('| What | Samples | Median | p95 | Slowest | Load average |\n|---|---|---|---|---|---|');
  for (const [how, times] of Object.entries(await engine.firstScreens(LOADS))) print(`First screen, ${how}`, times);

  const page = await engine.open();
  await waitFor(page, VERDICT);
  print('Next proposal, after half a second on the last', await moving(page, READING_MS));
  print('Next proposal, while skimming', await moving(page, 0));
  print('A key in the queue’s search', await typing(page, ['parse', 'logs 1']));

  print('Opening the library', [await timeKey(page, ['g', 'l'], TOOL_ROW)]);
  print('A key in the library’s search', await typing(page, ['invoices', 'sort tags', 'e 9']));

  await page.evaluate((id) => void (location.hash = `#/review/${id}`), longDiff);
  await waitFor(page, `${PROPOSAL} .line.removed .syntax-comment`);
  printFrames(`A frame while a ${DIFF_LINES}-line diff scrolls`, await scrolling(page, `${PROPOSAL} .scroller`));
  await showPlainText(page);
  await sleep(READING_MS);
  printFrames('A frame while plain text scrolls in its place', await scrolling(page, `${PROPOSAL} .scroller`));
}

const everyEngine = process.platform === 'linux' ? Object.keys(ENGINES) : ['chromium'];
const starters = (positionals.length ? positionals : everyEngine).map((name) => {
  const start = ENGINES[name];
  if (!start) throw new Error(`There is no engine ${name}. Choose from ${Object.keys(ENGINES).join(', ')}.`);
  return start;
});

const core = new Core();
try {
  const longDiff = await fill(core);
  console.log(`${TOOLS} tools, ${PROPOSALS} proposals; ${cpus().length} × ${cpus()[0]?.model}`);
  for (const start of starters) {
    const engine = await start(core);
    try {
      await measure(engine, longDiff);
    } finally {
      await engine.close();
      await core.stopServing();
    }
  }
} finally {
  await core.close();
}
