/** Everything that a tool finds on `globalThis` beyond the language itself. */

import { Buffer } from './node/buffer.ts';
import URLSearchParams from 'core-js-pure/actual/url-search-params/index.js';
import URL from 'core-js-pure/actual/url/index.js';
import { recordHit } from './coverage.ts';
import { clearTimer, now, queueMicrotask, setImmediate, setInterval, setTimeout } from './event-loop.ts';
import { process } from './node/process.ts';
import { refusePlaceholder } from './placeholders.ts';
import { AbortController, AbortSignal } from './web/abort.ts';
import { console } from './web/console.ts';
import { crypto } from './web/crypto.ts';
import { TextDecoder, TextEncoder } from './web/encoding.ts';
import { fetch, Request, Response } from './web/fetch.ts';
import { Headers } from './web/headers.ts';
import { random } from './web/random.ts';
import { structuredClone } from './web/structured-clone.ts';

const RUNNER_ONLY = ['host', 'wit', '__cqjs', 'Atomics'];
const engineAtob = atob;
/** Enough for the tool's frames to outlast the runner's own. */
const STACK_FRAMES = 40;

function decodeBase64(text: unknown): string {
  refusePlaceholder(String(text), 'be decoded');
  return engineAtob(String(text));
}

export function installGlobals(): void {
  for (const name of RUNNER_ONLY) Reflect.deleteProperty(globalThis, name);
  Error.stackTraceLimit = STACK_FRAMES;
  Math.random = random;
  Object.assign(globalThis, {
    AbortController,
    AbortSignal,
    Buffer,
    Headers,
    Request,
    Response,
    TextDecoder,
    TextEncoder,
    URL,
    URLSearchParams,
    atob: decodeBase64,
    clearImmediate: clearTimer,
    clearInterval: clearTimer,
    clearTimeout: clearTimer,
    console,
    crypto,
    fetch,
    global: globalThis,
    performance: { now },
    process,
    queueMicrotask,
    self: globalThis,
    setImmediate,
    setInterval,
    setTimeout,
    structuredClone,
    __toolcribHit: recordHit,
  });
}
