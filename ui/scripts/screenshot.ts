// Makes the manual's pictures: the demo's queue, and a held call.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { launchChromium } from '../tests/rig/chromium';
import { Core, ROOT } from '../tests/rig/core';

/** Its call is denied, so nothing is sent. */
const REFUND = {
  name: 'refund_order',
  description: 'Refund an order, in whole or in part.',
  parameters: {
    order: { type: 'string', required: true, description: 'The order’s number.' },
    cents: { type: 'integer', required: true, description: 'How much to refund.' },
  },
  code: `import json, urllib.request as web

def refund_order(order, cents):
    body = {"order": order, "amount": cents, "currency": "EUR", "notify_customer": True}
    headers = {"Content-Type": "application/json", "Idempotency-Key": f"refund-{order}"}
    request = web.Request("https://shop.example/v1/refunds", json.dumps(body).encode(), headers)
    return json.load(web.urlopen(request))["id"]
`,
  permissions: { net: ['POST shop.example/v1/refunds'] },
};

async function capture(page: Page, name: string) {
  const path = join(ROOT, 'docs', name);
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path, animations: 'disabled' });
  console.log(`${path}: ${Math.round(statSync(path).size / 1000)} kB`);
}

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
  await capture(page, 'screenshot.png');

  await core.install(REFUND);
  await core.cli(['ask', REFUND.name, 'on']);
  const call = core.cli(['call', REFUND.name, '--args', '{"order": "A-20417", "cents": 12900}']);
  await page.setViewportSize({ width: 1280, height: 560 });
  await page.getByRole('link', { name: 'Held calls' }).click();
  await page.getByRole('button', { name: 'Allow', exact: true, disabled: false }).waitFor();
  await capture(page, 'held.png');
  await page.getByRole('button', { name: 'Deny' }).click();
  await page.getByLabel('Reason').fill('It was only for the picture.');
  await page.keyboard.press('Control+Enter');
  await call;
} finally {
  await browser.close();
  await core.close();
}
