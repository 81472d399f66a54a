// The examples behind the calls that were run on fixtures.

import type { CallEffects, Example, Function } from '../backend/types';
import { payloadText, shortPath } from './describe';

/** The core runs each function's examples in their order. */
export function withExamples(calls: CallEffects[], functions: Pick<Function, 'name' | 'examples'>[]) {
  const left = new Map(functions.map(({ name, examples }) => [name, [...examples]]));
  return calls.filter((call) => !call.is_request).map((call) => ({ call, example: left.get(call.function)?.shift() }));
}

/** What stands in for the disk, the network and the model. */
export function fixturesOf({
  files = {},
  http = [],
  model,
  knowledge = {},
}: Example): { name: string; text: string }[] {
  return [
    ...Object.entries(files).map(([path, file = '']) => ({
      name: shortPath(path),
      text: typeof file === 'string' ? file : 'file' in file ? `(the skill’s ${file.file})` : '(binary)',
    })),
    ...http.map(({ method, url, status, body, base64 }) => ({
      name: method ? `${method} ${url}` : url,
      text: `${status} ${base64 ? '(binary)' : payloadText(body ?? '')}`,
    })),
    ...(model === undefined ? [] : [{ name: 'the model', text: model }]),
    ...Object.entries(knowledge).map(([name, texts = []]) => ({
      name: `the collection ${name}`,
      text: texts.join('\n'),
    })),
  ];
}
