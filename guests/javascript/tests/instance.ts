/** Fresh instances of the transpiled component. Of WASI, they get only the clocks. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

interface Guest {
  run(job: string, code: Uint8Array): string;
}

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

const folder = process.env.TRANSPILED_GUEST ?? '';
const bindings = (await import(pathToFileURL(join(folder, 'guest.mjs')).href)) as {
  instantiate(getModule: (name: string) => object, imports: object): Guest;
};
const compiled = new Map<string, object>();

function coreModule(name: string): object {
  const module = compiled.get(name) ?? new WebAssembly.Module(readFileSync(join(folder, name)));
  compiled.set(name, module);
  return module;
}

const wallClock = (time: number) => ({ seconds: BigInt(Math.floor(time / 1000)), nanoseconds: (time % 1000) * 1e6 });

export function instantiate(host: (request: string) => string): Guest {
  const provided: Record<string, object> = {
    host: { default: host },
    'wasi:clocks/monotonic-clock': { now: () => process.hrtime.bigint() },
    'wasi:clocks/wall-clock': { now: () => wallClock(Date.now()) },
  };
  const unavailable = (name: string) =>
    function () {
      throw new Error(`The guest called ${name}.`);
    };
  const withFallback = (name: string) =>
    new Proxy(provided[name] ?? {}, {
      get: (own, member: string): unknown => Reflect.get(own, member) ?? unavailable(`${name}#${member}`),
    });
  return bindings.instantiate(coreModule, new Proxy({}, { get: (_, name: string) => withFallback(name) }));
}
