// Runs snippets, as a tool in the sandbox and as a program in Node.
import assert from 'node:assert';
import nodeCrypto from 'node:crypto';
import fs from 'node:fs';
import fsp from 'node:fs/promises';
import path from 'node:path';
import url from 'node:url';
import util from 'node:util';

const AsyncFunction = (async () => {}).constructor;
const bytes = (text) => new TextEncoder().encode(text);
const hex = (data) => Buffer.from(data).toString('hex');
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function exactly(key, value) {
  if (typeof value === 'bigint') return `${value}n`;
  if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) return `<${value}>`;
  if (value instanceof Map || value instanceof Set || value instanceof Uint8Array) return [...value];
  return Object.is(value, -0) ? '<-0>' : value;
}

async function outcome(snippet) {
  const folder = snippet.includes('folder') ? fs.mkdtempSync(`${process.env.TMPDIR}/snippet-`) : '';
  const scope = { assert, nodeCrypto, fs, fsp, path, url, util, bytes, hex, sleep, folder };
  const body = snippet.startsWith('{') ? snippet : `return (${snippet});`;
  const run = new AsyncFunction(...Object.keys(scope), `'use strict'; ${body}`);
  try {
    const text = JSON.stringify(await run(...Object.values(scope)), exactly);
    return { answer: folder ? text.replaceAll(folder, 'FOLDER') : text };
  } catch (error) {
    return { error: error.name, message: error.message };
  }
}

export async function evaluate({ snippets }) {
  const outcomes = [];
  for (const snippet of snippets) outcomes.push(await outcome(snippet));
  return outcomes;
}
