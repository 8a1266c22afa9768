// Has Chromium play and seek an mp4 of enlarged pixels, whole and joined from shards.
//
//     node playback.mjs RIGREEL SCENE
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const [rigreel, scene] = process.argv.slice(2);
const [WIDTH, HEIGHT, FPS] = [480, 270, 30];
// Forward and back, on both sides of a key frame and of each shard's start.
const FRAMES = [200, 3, 149, 150, 80, 79, 161, 239];
const MIN_PSNR = 30;

const folder = mkdtempSync(join(tmpdir(), 'rigreel-playback-'));
const common = ['render', scene, '-q', '--fps', `${FPS}`, '--resolution', `${WIDTH}x${HEIGHT}`];

function render(name, ...options) {
  const path = join(folder, name);
  execFileSync(rigreel, [...common, '--size', '1080p', '--encoder', 'builtin', '--frames', '0..240', ...options, '-o', path]);
  return path;
}

function drawn(frame) {
  return execFileSync(rigreel, [...common, '--scale', '1', '--frames', `${frame}..${frame + 1}`, '-o', '-']);
}

function psnr(a, b) {
  let squares = 0;
  for (let index = 0; index < a.length; index += 1) {
    squares += (a[index] - b[index]) ** 2;
  }
  // Alpha is a quarter of the values, and has no error.
  return 10 * Math.log10((255 ** 2 * a.length * 0.75) / squares);
}

async function check(browser, path) {
  const page = await browser.newPage();
  await page.setContent('<input type="file"><video muted></video>');
  await page.setInputFiles('input', { name: 'film.mp4', mimeType: 'video/mp4', buffer: readFileSync(path) });
  const video = page.locator('video');
  const played = await video.evaluate(async (element) => {
    element.src = URL.createObjectURL(element.previousSibling.files[0]);
    element.playbackRate = 4;
    await new Promise((resolve, reject) => {
      element.onended = resolve;
      element.onerror = () => reject(new Error(element.error.message));
      element.play().catch(reject);
    });
    return [element.videoWidth, element.videoHeight, Math.round(element.currentTime)];
  });
  assert.deepEqual(played, [4 * WIDTH, 4 * HEIGHT, 8]);

  for (const frame of FRAMES) {
    const shown = await video.evaluate(
      async (element, [start, width, height]) => {
        // A frame from before the seek may still be presented.
        await new Promise((resolve) => {
          const wait = () => element.requestVideoFrameCallback((_, frame) => (holds(frame) ? resolve() : wait()));
          const holds = ({ mediaTime }) => Math.abs(mediaTime - start) < 0.001;
          wait();
          element.currentTime = start + 0.01;
        });
        const context = new OffscreenCanvas(width, height).getContext('2d');
        context.drawImage(element, 0, 0, width, height);
        return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer).toBase64();
      },
      [frame / FPS, WIDTH, HEIGHT],
    );
    const [before, own, after] = [-1, 0, 1].map((step) => psnr(Buffer.from(shown, 'base64'), drawn(frame + step)));
    console.log(`${path}, frame ${frame}: ${own.toFixed(1)} dB`);
    assert.ok(own >= MIN_PSNR && own >= before && own >= after, `${before}, ${own}, ${after}`);
  }
}

// A seek that never shows its frame would otherwise wait for ever.
setTimeout(() => assert.fail('Chromium did not finish'), 300_000).unref();
const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--disable-background-networking'] });
try {
  const joined = join(folder, 'joined.mp4');
  const shards = [1, 2, 3].map((index) => render(`${index}.mp4`, '--shard', `${index}/3`));
  execFileSync(rigreel, ['join', ...shards, '--encoder', 'builtin', '-o', joined]);
  await check(browser, render('whole.mp4'));
  await check(browser, joined);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
