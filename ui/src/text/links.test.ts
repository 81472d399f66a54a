import { expect, test } from 'vitest';
import { linkedPath } from './links';

test.each([
  ['references/guide.md', 'references/guide.md'],
  ['./references/../my%20guide.md#setup', 'my guide.md'],
  ['100%.md', '100%.md'],
  ['#usage', 'SKILL.md'],
  ['file:///references/guide.md', null],
  ['//example.com/guide.md', null],
])('the link %s names the file %s', (written, path) => {
  expect(linkedPath(written)).toBe(path);
});
