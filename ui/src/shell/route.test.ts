import { expect, test } from 'vitest';
import { parseRoute, to } from './route';

test.each([
  [to.review(7), { screen: 'review', id: 7, list: 'waiting' }],
  [to.queue('decided'), { screen: 'review', id: null, list: 'decided' }],
  [to.held(3), { screen: 'held', id: 3 }],
  [to.tool('a/b?c', 'source', '1.2.0'), { screen: 'tool', name: 'a/b?c', tab: 'source', version: '1.2.0' }],
  [to.versions('slugify', '1.0.0', '2.0.0'), { screen: 'versions', name: 'slugify', from: '1.0.0', to: '2.0.0' }],
  [to.runs(null, 'slugify'), { screen: 'runs', id: null, tool: 'slugify' }],
  [to.askGap('a/b? & c'), { screen: 'gaps', id: null, log: false, ask: 'a/b? & c' }],
  [to.creationLog(), { screen: 'gaps', id: null, log: true, ask: '' }],
  [to.knowledge('2024'), { screen: 'knowledge', collection: '2024' }],
  ['#/tool/%E0', { screen: 'tool', name: '%E0', tab: 'overview', version: null }],
  ['#/nowhere/3', { screen: 'review', id: null, list: 'waiting' }],
])('%s', (address, route) => expect(parseRoute(address)).toEqual(route));
