import { expect, test } from 'vitest';
import { entriesOf, parseEntry, reachInWords, setOf, written } from './entries';

test('a set survives being written as entries and read back', () => {
  const set = {
    read: ['~/notes: drafts'],
    write: [],
    create: ['$PROJECT/out'],
    net: ['example.com:8443', 'GET,POST example.com/a to b/*'],
    tcp: ['db.example.com:5432'],
    reveal: ['SIGNING_KEY'],
    secrets: { TOKEN: ['a.example.com', 'b.example.com'] },
    tools: ['pdf::read'],
    knowledge: [],
    model: false,
    native: true,
    history: true,
  };
  const lines = entriesOf(set).map(written);
  expect(lines).toContain('secrets: TOKEN to b.example.com');
  expect(setOf(lines.map(parseEntry))).toEqual(set);
});

test('what this library granted is marked among the rest', () => {
  const host = parseEntry('net: api.example.com');
  expect(reachInWords(setOf([host, parseEntry('model: true')]), [host])).toEqual([
    'Connect to api.example.com (granted here)',
    'Ask the model',
  ]);
});
