// Signing in with OAuth, and the servers that the clients' settings name.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { Guarded } from './rig/guarded';
import {
  button,
  core,
  dialog,
  expectAccessible,
  group,
  heading,
  open,
  page,
  press,
  question,
  section,
  tab,
  textOf,
  useWindow,
} from './rig/window';

const far = new Guarded();
/** The addresses that the page has asked a browser to open. */
let opened: string[];

useWindow(() => far.start());
afterAll(() => far.close());
beforeEach(async () => {
  opened = [];
  await page.exposeFunction('open', (url: string) => opened.push(url));
});

const field = (label: string) => dialog().getByLabel(label, { exact: true });
const approveShown = () => core.cli(['approve', page.url().split('/').at(-1) ?? '']);

/** Answers with the address that the person is sent to. */
async function begin() {
  await button('Sign in', dialog()).click();
  await expect.poll(() => opened.length).toBe(1);
  return new URL(opened.pop() ?? '');
}

/** Until nothing listens for the answer to this address. */
const abandoned = (address: URL) =>
  expect
    .poll(() => fetch(address.searchParams.get('redirect_uri') ?? '').then(({ status }) => status, String))
    .toMatch(/fetch failed/);

test('a server that wants a sign-in gets one, and another when that has ended', async () => {
  await open('settings/access');
  await button('Add a server').click();
  await field('Name').fill('notes');
  await tab('An address').click();
  await field('Address').fill(`${far.origin}/mcp`);
  await button('Ask for its tools').click();
  await textOf(dialog()).toContain('This server wants you to sign in');

  const address = await begin();
  expect(address.searchParams.get('scope')).toBe('notes:read');
  await textOf(dialog()).toContain(`Waiting for you to sign in at ${address.host}`);
  await expectAccessible();
  await fetch(address);
  await heading('notes').waitFor();
  await approveShown();
  expect(await core.cli(['call', 'notes__count'])).toMatchObject({ result: 'Three.' });

  await open('settings/access');
  await textOf(section('Upstream servers')).toContain('Signed in');
  far.tokens = [];
  await core.cli(['call', 'notes__count']);
  await textOf(section('Upstream servers')).toContain('Signed out');
  await button('Sign in again for notes').click();
  await fetch(await begin());
  await textOf(section('Upstream servers')).toContain('Signed in');
  expect(await core.cli(['call', 'notes__count'])).toMatchObject({ result: 'Three.' });
});

test('a secret’s sign-in is stopped, refused and then made, with what was typed kept', async () => {
  await open('settings/general');
  await button('Sign in for a secret').click();
  await field('Name').fill('NOTES_TOKEN');
  await field('Issuer').fill(far.origin);
  await field('Scopes').fill('notes:read notes:write');
  await button('Your own client').click();
  await field('Client id').fill('mine');

  const stopped = await begin();
  await button('Open the page again').click();
  await expect.poll(() => opened.pop()).toBe(stopped.href);
  await button('Stop waiting').click();
  await abandoned(stopped);
  expect(await dialog().getByRole('alert').count()).toBe(0);

  far.agrees = false;
  await fetch(await begin());
  await textOf(dialog().getByRole('alert')).toContain('access_denied');
  await expectAccessible();

  far.agrees = true;
  const address = await begin();
  expect(Object.fromEntries(address.searchParams)).toMatchObject({
    client_id: 'mine',
    scope: 'notes:read notes:write',
  });
  await fetch(address);
  await button('Sign in again for NOTES_TOKEN').click();
  const again = await begin();
  expect(again.searchParams.get('client_id')).toBe('mine');
  await press('Escape');
  await abandoned(again);
  await expectAccessible();
  expect(await page.content()).not.toContain('made-up-token');
});

test('a sign-in asks before it replaces a value that was set', async () => {
  await core.cli(['secret', 'set', 'TYPED'], 'typed-by-hand');
  await open('settings/general');
  await button('Sign in for a secret').click();
  await field('Name').fill('TYPED');
  await tab('By its two addresses').click();
  await field('Authorize address').fill(`${far.origin}/authorize`);
  await field('Token address').fill(`${far.origin}/token`);
  await button('Your own client').click();
  await field('Client id').fill('mine');
  await button('Sign in', dialog()).click();
  await button('Replace', question('Replace TYPED?')).click();
  await expect.poll(() => opened.length).toBe(1);
  await fetch(opened[0] ?? '');
  await button('Sign in again for TYPED').waitFor();
});

test('the servers in a client’s settings are offered, without their keys', async () => {
  far.tokens.push('made-up-key');
  const url = `${far.origin}/mcp`;
  const mcpServers = {
    keyed: { type: 'http', url, headers: { Authorization: 'Bearer made-up-key' } },
    guarded: { type: 'http', url },
    older: { type: 'sse', url: `${far.origin}/sse` },
    local: {
      command: join(core.scratch, 'missing-server'),
      args: ['--quiet'],
      env: { API_KEY: 'made-up-key', MODE: 'brief' },
    },
  };
  const save = () => writeFileSync(join(core.scratch, '.claude.json'), JSON.stringify({ mcpServers }));
  save();
  const offer = group('In your clients’ settings');
  await open('settings/access');
  await textOf(offer).toMatch(/4 servers.*older.*SSE/);
  await offer.scrollIntoViewIfNeeded();
  await expectAccessible();

  await button(/^Add local from/).click();
  await textOf(dialog()).toMatch(/missing-server --quiet API_KEY MODE=brief .*outside the sandbox/);
  await button('Ask for its tools').click();
  await textOf(dialog().getByRole('alert')).toContain('missing-server');
  await expectAccessible();
  mcpServers.local.args = ['--loud'];
  save();
  await button('Ask for its tools').click();
  await textOf(dialog().getByRole('alert')).toContain('since it was shown');
  expect(await page.content()).not.toContain('made-up-key');
  await press('Escape');

  await button(/^Add keyed from/).click();
  await button('Ask for its tools').click();
  await heading('keyed').waitFor();

  await open('settings/access');
  await button(/^Add guarded from/).click();
  await button('Ask for its tools').click();
  await fetch(await begin());
  await heading('guarded').waitFor();
  await open('settings/access');
  await textOf(offer).toContain('2 servers');
});
