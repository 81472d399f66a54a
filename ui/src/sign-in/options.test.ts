import { expect, test } from 'vitest';
import { blankOptions, readOptions } from './options';

test('blank fields ask for nothing', () => {
  expect(readOptions({ ...blankOptions(), issuer: ' ', scopes: ' , ', parameters: '\n' })).toEqual({});
});

test('scopes are parted by spaces or commas, and parameters by lines', () => {
  const typed = { scopes: 'notes:read, openid  offline_access', parameters: 'access_type=offline\nhd = a=b' };
  expect(readOptions({ ...blankOptions(), ...typed })).toEqual({
    scopes: ['notes:read', 'openid', 'offline_access'],
    parameters: { access_type: 'offline', hd: 'a=b' },
  });
});
