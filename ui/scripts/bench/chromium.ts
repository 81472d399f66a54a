// Headless Chromium, over `toolcrib ui`.

import { launchChromium } from '../../tests/rig/chromium';
import type { Core } from '../../tests/rig/core';
import { callOf, PRELUDE, SIZE, VERDICT, type Engine } from './driver';

export async function chromium(core: Core): Promise<Engine> {
  const address = await core.serve();
  const browser = await launchChromium();

  async function newPage() {
    const page = await browser.newPage({ viewport: SIZE });
    await page.addInitScript(PRELUDE);
    await page.goto(address, { waitUntil: 'commit' });
    return page;
  }

  /** From the start of the navigation, with an empty cache, to the frame that has a proposal ready to approve. */
  async function firstScreen() {
    const page = await newPage();
    const ready = await page.waitForFunction(
      (verdict) => document.querySelector(verdict) && performance.now(),
      VERDICT,
    );
    const time = Number(await ready.jsonValue());
    await page.close();
    return time;
  }

  return {
    name: `Chromium ${browser.version()}`,
    async firstScreens(loads) {
      const first = await firstScreen();
      const later = [];
      while (later.length < loads) later.push(await firstScreen());
      return { 'core and browser just started': [first], 'core running': later };
    },
    async open() {
      const page = await newPage();
      return {
        evaluate: (work, argument) => page.evaluate(callOf(work, argument)),
        press: (key) => page.keyboard.press(key),
      };
    },
    close: () => browser.close(),
  };
}
