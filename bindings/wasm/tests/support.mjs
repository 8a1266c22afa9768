// What the tests and the benchmark share: the command line, Chromium, and a server of files on localhost.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const REPOSITORY = fileURLToPath(new URL('../../..', import.meta.url));
const GOLDEN_FOLDERS = ['scenes', 'tests/scenes', 'tests/formats'];
const MEDIA_TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Runs the program that RIGREEL names, or else the one on the PATH, in the repository. */
export function rigreel(...words) {
  return execFileSync(process.env.RIGREEL ?? 'rigreel', words, { cwd: REPOSITORY, maxBuffer: 1 << 30, stdio: ['ignore', 'pipe', 'pipe'] });
}

/** The paths, from the repository's top, of the files in these folders of it. */
export function pathsIn(...folders) {
  const all = folders.flatMap((folder) => readdirSync(join(REPOSITORY, folder), { recursive: true }).map((path) => `${folder}/${path}`));
  return all.filter((path) => statSync(join(REPOSITORY, path)).isFile());
}

export function read(path) {
  return readFileSync(join(REPOSITORY, path));
}

/** It is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rigreel-wasm-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

/** The SHA-256 of what the command line draws. */
export function frameHash(name, t) {
  return createHash('sha256').update(rigreel('render', name, '--at', String(t), '-o', '-')).digest('hex');
}

/** Each golden scene's path, the times of its frames, and their hashes. */
export function goldenScenes() {
  return pathsIn(...GOLDEN_FOLDERS).filter((path) => path.endsWith('/frames.json')).map((list) => {
    const name = list.replace(/golden\/(.*)\/frames/, '$1');
    const { times } = JSON.parse(read(list));
    return { name, times, hashes: times.map((t) => frameHash(name, t)) };
  });
}

/** The paths of the files that the golden scenes may read. */
export function goldenInputs() {
  return pathsIn(...GOLDEN_FOLDERS).filter((path) => !/\/(golden|recorded|tools)\//.test(path));
}

/** Serves the repository, and an empty page at its top. `answers` gives other bytes for a path, or `null` for none. */
export async function startServer() {
  const [asked, answers] = [[], new Map([['/', '<!doctype html><title>Test</title>']])];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
    asked.push(path);
    try {
      const body = answers.has(path) ? Buffer.from(answers.get(path)) : read(path.includes('..') ? '' : path);
      response.writeHead(200, { 'content-type': MEDIA_TYPES[path === '/' ? '.html' : extname(path)] ?? 'application/octet-stream' }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { origin: `http://127.0.0.1:${server.address().port}`, asked, answers, close: () => server.close() };
}

export async function startBrowser() {
  const server = await startServer();
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args: ['--disable-background-networking'] });
  const stop = async () => {
    await browser.close();
    server.close();
  };
  return { ...server, browser, stop };
}

/** A page that has the package as `rigreel`, the player, and the bytes of these files of the repository as `files`. */
export async function pageWithPackage({ browser, origin }, paths = []) {
  const page = await browser.newPage();
  await page.goto(origin);
  await page.evaluate(async (paths) => {
    globalThis.rigreel = await import('/bindings/wasm/dist/index.js');
    await import('/bindings/wasm/dist/player.js');
    globalThis.files = new Map(await Promise.all(paths.map(async (path) => [path, await (await fetch(path)).arrayBuffer()])));
  }, paths);
  return page;
}
