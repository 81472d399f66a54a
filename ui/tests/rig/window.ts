// A test file's own core and browser, with a fresh page for each test.

import { AxeBuilder } from '@axe-core/playwright';
import { join } from 'node:path';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import type { Api } from '../../src/backend/types';
import { launchChromium } from './chromium';
import { Core } from './core';

const WAIT_MS = 45_000;

export let core: Core;
export let page: Page;
export let address: string;

export function useWindow(fill?: () => Promise<unknown>) {
  let browser: Browser;
  let faults: string[];

  beforeAll(async () => {
    core = new Core();
    await core.cli(['config', 'set', 'proposals_per_minute', '1000']);
    await core.cli(['config', 'set', 'search_model', 'none']);
    await fill?.();
    [address, browser] = await Promise.all([core.serve(), launchChromium()]);
  });

  beforeEach(async () => {
    const context = await browser.newContext({
      viewport: { width: 1024, height: 700 },
      permissions: ['clipboard-read', 'clipboard-write'],
      reducedMotion: 'reduce',
    });
    page = await context.newPage();
    page.setDefaultTimeout(WAIT_MS);
    faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    // No test may reach past its own core, whatever a proposal holds.
    await context.route(
      (url) => url.protocol.startsWith('http') && url.origin !== new URL(address).origin,
      (route) => {
        faults.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
  });

  afterEach(async () => {
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.context().close();
    expect(faults).toEqual([]);
  });

  afterAll(async () => {
    await browser?.close();
    await core?.close();
  });
}

export async function open(route: string) {
  if (page.url() === 'about:blank') {
    await page.addInitScript(
      (token) => location.protocol === 'http:' && sessionStorage.setItem('toolcrib.token', token),
      address.split('=')[1] ?? '',
    );
    await page.goto(new URL(`#/${route}`, address).href);
  } else {
    // The last screen stays until the page has heard of the new address.
    await page.evaluate(async (hash) => {
      if (location.hash === hash) return;
      location.hash = hash;
      await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
    }, `#/${route}`);
  }
  await title().waitFor();
}

/** Serves the library anew, once its server was stopped. */
export async function reopen() {
  await page.goto('about:blank');
  address = await core.serve();
  await page.goto(address);
}

/** Once it is not busy: a click before that would be dropped. */
export const button = (name: string | RegExp, within: Page | Locator = page) =>
  within.getByRole('button', { name, exact: true }).and(page.locator(':not([aria-busy=true])'));
export const link = (name: string | RegExp, within: Page | Locator = page) =>
  within.getByRole('link', { name, exact: true });
export const section = (name: string) => page.getByRole('region', { name });
export const group = (name: string | RegExp) => page.getByRole('group', { name, exact: true });
export const title = () => page.getByRole('heading', { level: 1 }).first();
export const heading = (name: string) => page.getByRole('heading', { name, level: 2, exact: true });
export const tab = (name: string) => page.getByRole('tab', { name });
export const dialog = () => page.getByRole('dialog');
export const main = () => page.getByRole('main');
export const messages = () => page.getByRole('region', { name: 'Messages' });
export const rows = (list: string) => page.getByRole('list', { name: list }).getByRole('listitem');

/** For a matcher that waits until the text is so. */
export const textOf = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join('\n').replace(/[ \u00A0\n\t]+/g, ' '));

export const attributeOf = (locator: Locator, name: string) => expect.poll(() => locator.getAttribute(name));

export async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Until the proposal of this tool has been on the screen for long enough to be decided. */
export async function decidable(tool: string) {
  await heading(tool).waitFor();
  await section('Proposal').locator('button[aria-disabled=false]').first().waitFor();
}

/** Types into the open dialog's first field and sends it, by keyboard. */
export async function answer(text = '') {
  await dialog().waitFor();
  await page.keyboard.insertText(text);
  await press('Control+Enter');
  await dialog().waitFor({ state: 'detached' });
}

/** The dialog in which the core's own question is put, by its title. */
export const question = (title: string | RegExp) => page.getByRole('dialog', { name: title });

/** The requests for these methods that the page makes from now on, by method. */
export function requestsFor(...methods: string[]): string[] {
  const made: string[] = [];
  page.on('request', (request) => {
    const method = new URL(request.url()).pathname.replace('/api/', '');
    if (methods.includes(method)) made.push(method);
  });
  return made;
}

/** Changes the core's answers to a method, for a state that this machine cannot be put into. */
export function amendAnswers<M extends keyof Api>(method: M, amend: (answer: Api[M]['result']) => void) {
  return page.route(`**/api/${method}`, async (route) => {
    const answer = await (await route.fetch()).json();
    amend(answer);
    await route.fulfill({ json: answer });
  });
}

let looks = 0;

/** With `SCREENSHOTS` set to a folder, also keeps a picture of each theme there. */
export async function expectAccessible() {
  const name = `${expect.getState().currentTestName?.slice(0, 30).replace(/\W+/g, '-')}-${++looks}`;
  for (const [colorScheme, theme] of [
    ['dark', 'html[data-theme=dark]'],
    ['light', 'html[data-theme=light]'],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(theme).waitFor();
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
    // Left to itself, the builder sends and parses the whole of axe twice for each run.
    const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
    const axe = new AxeBuilder({ page, axeSource }).options({ resultTypes: ['violations'] }).setLegacyMode();
    // The themes differ in their colours alone, so the other rules need to run only once.
    const { violations } = await (
      colorScheme === 'dark' ? axe.withRules(['color-contrast', 'link-in-text-block']) : axe
    ).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
    expect(found, `in the ${colorScheme} theme`).toEqual([]);
  }
}
