// Runs each piece of code that it is sent in the scope that the last one left.
import { format } from 'node:util';
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from 'toolcrib';

const write = (text) => Boolean(call('session', { output: String(text) }));
const print = (...values) => void write(`${format(...values)}\n`);
// What an eval declares is seen only by functions made within it, so each makes the one that runs the next.
const HAND_ON = 'void (globalThis.__run = (code) => eval(code));';

// The engine cannot import from within an eval, so this module does it.
const IMPORT = /(?<![.\w$])import(?=\(\s*['"])/g;
globalThis.__load = (name) => import(name);

const AsyncFunction = (async () => {}).constructor;
const BLANK = /^(?:[\s;]|\/\/.*|\/\*[^]*?\*\/)*/;
const DECLARATION = /^(?:\{|(?:class|(?:async\s+)?function)(?![\w$]))/;

function parses(code) {
  try {
    return Boolean(new AsyncFunction(code));
  } catch {
    return false;
  }
}

/** The engine's parser judges, since a `;` or a line's end may also be in a string, a comment or a statement. */
function areSeparate(head, tail) {
  const goesOn = /^(?!\+\+|--)[([`+\-/]/.test(tail) && parses(`${head}\n.more`);
  // Only strict code refuses a lone `let`, and the line break is what a comment cannot swallow.
  return !goesOn && parses(tail) && parses(`'use strict'; ${head} const {\n} = 0`);
}

/** Unlike an eval, a function drops the value of its last expression, and with it a promise that may yet fail. */
function returningLast(code) {
  const starts = [0, ...Array.from(code.matchAll(/[;\n}]/g), (mark) => mark.index + 1)];
  for (const start of starts.reverse()) {
    const [head, tail] = [code.slice(0, start), code.slice(start).replace(BLANK, '')];
    if (!tail || !areSeparate(head, tail)) continue;
    const isOneStatement = parses(`if (0) ${tail}\nelse;`);
    return isOneStatement && !DECLARATION.test(tail) && parses(`return ${tail}`) ? `${head} return ${tail}` : code;
  }
  return code;
}

async function run(written) {
  const code = written.replace(IMPORT, '__load');
  if (!/\bawait\b/.test(code)) return globalThis.__run(`${HAND_ON} ${code}`);
  return globalThis.__run(`(async () => { ${HAND_ON} ${parses(code) ? returningLast(code) : code}\n})()`);
}

/** Gives the timeouts that are still to fire. None would while the session waits for its next order. */
function watchTimeouts() {
  const { setTimeout, clearTimeout } = globalThis;
  const pending = new Set();
  globalThis.setTimeout = (callback, delay, ...args) => {
    const timer = setTimeout(async () => {
      pending.delete(Number(timer));
      try {
        await callback(...args);
      } catch (error) {
        report(error);
      }
    }, delay);
    pending.add(Number(timer));
    return timer;
  };
  globalThis.clearTimeout = globalThis.clearInterval = (timer) => {
    pending.delete(Number(timer));
    clearTimeout(timer);
  };
  return pending;
}

function report(error) {
  print(error instanceof Error ? String(error) : error);
}

export async function session() {
  for (const level of ['log', 'info', 'warn', 'error', 'debug', 'table', 'dir']) console[level] = print;
  process.stdout.write = process.stderr.write = write;
  globalThis.prompt = (question = '') => call('session', { output: question, state: 'waits_for_input' }).input;
  (0, eval)(HAND_ON);
  const timeouts = watchTimeouts();
  for (;;) {
    try {
      const value = await run(call('session', { state: 'ready' }).code);
      if (value !== undefined) print(value);
    } catch (error) {
      report(error);
    }
    await sleep(0);
    while (timeouts.size > 0) await sleep(20);
  }
}
