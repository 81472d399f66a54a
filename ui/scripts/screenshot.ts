// Makes docs/screenshot.png from the demo's queue.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../tests/rig/chromium';
import { Core, ROOT } from '../tests/rig/core';

const path = join(ROOT, 'docs/screenshot.png');
const core = new Core();
const browser = await launchChromium();
try {
  await core.cli(['demo', '--keep']);
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, deviceScaleFactor: 1.25 });
  page.setDefaultTimeout(120_000);
  await page.goto(await core.serve());
  await page.getByRole('link', { name: 'prune_backups' }).click();
  await page.getByRole('group', { name: /^Effects changed/ }).waitFor();
  await page.locator('.line .syntax-string').first().waitFor();
  await page.getByRole('button', { name: 'Approve', disabled: false }).waitFor();
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path, animations: 'disabled' });
  console.log(`${path}: ${Math.round(statSync(path).size / 1000)} kB`);
} finally {
  await browser.close();
  await core.close();
}
