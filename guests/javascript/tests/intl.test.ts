import { describe, expect, test } from 'vitest';
import { resultOf, runBody, type Request } from './scripted-host.ts';

const filesRead = (body: string) =>
  runBody(body).requests.flatMap(({ op, path }) => (op === 'fs_read' ? [String(path)] : []));

describe('locale data', () => {
  test('is not read by a tool that has no use for it', () => {
    expect(runBody('return [typeof Intl, String(new Date(0)), new Date(2024, 0).getDay()];').requests).toEqual([]);
  });

  test('is read once, and only for what is used', () => {
    const read = filesRead("for (const day of [1, 2]) new Date(2024, 0, day).toLocaleDateString('de');");
    expect(read.filter((path) => !path.includes('/parts/'))).toEqual([
      '/javascript/languages.json',
      '/javascript/locales/de.json',
    ]);
    expect(read).toHaveLength(3);
  });

  test('serves currencies after plain numbers, and the other way round', () => {
    const euros = "(5).toLocaleString('en-IE', { style: 'currency', currency: 'EUR' })";
    const plain = "(1234).toLocaleString('en-IE')";
    expect(resultOf(`return [${plain}, ${euros}];`)).toEqual(['1,234', '€5.00']);
    expect(resultOf(`return [${euros}, ${plain}, ${euros}];`)).toEqual(['€5.00', '1,234', '€5.00']);
  });
});

test.each([
  ["(1).toLocaleString('sw')", 'the locale sw'],
  ["new Intl.DateTimeFormat(['sw', 'en'])", 'the locale sw'],
  ["'a'.localeCompare('b', 'en-XK')", 'the locale en-XK'],
  ["new Date(0).toLocaleDateString('th')", 'the calendar buddhist'],
  ["new Intl.NumberFormat('en-u-nu-thai')", 'the numbering system thai for en'],
  ["new Intl.DisplayNames('en', { type: 'region' })", 'Intl.DisplayNames'],
])('%s is refused at its line', (expression, what) => {
  expect(runBody(`\nreturn ${expression};`).error).toMatchObject({
    message: `The sandbox does not support ${what}.`,
    line: 2,
  });
});

test('sorting asks the host for one key for each string', () => {
  const answers = { sort_key: ({ text }: Request) => ({ ok: String(text).toLowerCase() }) };
  const options = "{ numeric: true, sensitivity: 'base' }";
  const { ok, requests } = runBody(
    `return ['b', 'C', 'a', 'b'].sort((x, y) => x.localeCompare(y, 'da', ${options}));`,
    {
      answers,
    },
  );
  expect(ok).toEqual(['a', 'b', 'b', 'C']);
  const asked = requests.filter(({ op }) => op === 'sort_key');
  expect(asked.map(({ text }) => text).sort()).toEqual(['C', 'a', 'b']);
  expect(asked[0]).toMatchObject({ locale: 'da-u-kf-upper-kn', sensitivity: 'base', ignore_punctuation: false });
});

describe('local time', () => {
  const inOslo = { job: { time_zone: 'Europe/Oslo' } };

  test("is the job's zone", () => {
    const body = `const date = new Date(2024, 6, 2, 0, 30);
      return [date, date.getDate(), String(date), date.toLocaleString('en-GB'), Date.parse('2024-07-02T00:30') - date];`;
    expect(resultOf(body, inOslo)).toEqual([
      '2024-07-01T22:30:00.000Z',
      2,
      'Tue Jul 02 2024 00:30:00 GMT+0200 (Central European Summer Time)',
      '02/07/2024, 00:30:00',
      0,
    ]);
  });

  test('takes no request for each reading', () => {
    const { requests } = runBody('for (let at = 0; at < 1000; at++) new Date(at * 60_000).getHours();', inOslo);
    expect(requests).toHaveLength(2);
  });
});
