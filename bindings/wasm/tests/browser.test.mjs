// The package and the player in Chromium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { frameHash, goldenInputs, goldenScenes, pageWithPackage, rigreel, scratchFolder, startBrowser } from './support.mjs';

let site;
const folder = scratchFolder();
before(async () => (site = await startBrowser()));
after(() => site.stop());

test("each golden scene's frames are the command line's bits", async () => {
  const page = await pageWithPackage(site, goldenInputs());
  const scenes = goldenScenes();
  assert.ok(scenes.length > 80);
  for (const { name, times, hashes: expected } of scenes) {
    const hashes = await page.evaluate(async ([name, times]) => {
      const scene = await globalThis.rigreel.Scene.load(globalThis.files.get(name), { name, files: globalThis.files });
      return Promise.all(times.map(async (t) => new Uint8Array(await crypto.subtle.digest('SHA-256', scene.frame(t).data)).toHex()));
    }, [name, times]);
    assert.deepEqual(hashes, expected, name);
  }
});

test('the player fetches a scene and its files, seeks, plays with sound, and ends', async () => {
  const page = await pageWithPackage(site);
  const name = 'scenes/short/scene.json';
  const files = JSON.parse(rigreel('check', name, '--json', '--no-watch')).summary.files.map((path) => path.replace('scenes/short/', ''));
  await page.evaluate(async ([name, files]) => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...times) {
      globalThis.isHeard ||= this.buffer.getChannelData(0).some((level) => level !== 0);
      start.apply(this, times);
    };
    document.body.innerHTML = `<rigreel-player controls src="${name}" files="${files.join(' ')}"></rigreel-player>`;
    const player = document.body.firstChild;
    globalThis.next = (type) => new Promise((resolve) => player.addEventListener(type, resolve, { once: true }));
    await globalThis.next('timeupdate');
  }, [name, files]);
  const player = page.locator('rigreel-player');
  const shown = await player.evaluate(async (player) => {
    player.currentTime = 12;
    await globalThis.next('timeupdate');
    const canvas = player.shadowRoot.querySelector('canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Uint8Array(await crypto.subtle.digest('SHA-256', data)).toHex();
  });
  assert.equal(shown, frameHash(name, 12));

  await page.getByRole('button', { name: 'Play' }).click();
  await page.waitForFunction(() => globalThis.isHeard);
  const paused = await player.evaluate(async (player) => {
    player.currentTime = player.info.duration - 0.2;
    await globalThis.next('ended');
    return player.paused;
  });
  assert.ok(paused);

  const next = await player.evaluate(async (player) => {
    Object.assign(player, { src: 'scenes/duck.json', files: '', autoplay: true, loop: true });
    await globalThis.next('load');
    return [player.info.hasSound, player.paused, player.currentTime < 0.5];
  });
  assert.deepEqual(next, [false, false, true]);
  const gif = await player.evaluate(async (player) => (await player.encode('gif', { end: 0.2 })).bytes.toBase64());
  const path = join(folder, 'duck.gif');
  rigreel('render', 'scenes/duck.json', '--to=0.2', '-o', path);
  assert.equal(gif, readFileSync(path, 'base64'));
});

test('the player says that it is loading, until it has a scene', async () => {
  const page = await pageWithPackage(site);
  const held = new Promise((resolve) => page.route('**/rigreel.wasm', resolve));
  await page.evaluate(() => (document.body.innerHTML = '<rigreel-player src="scenes/duck.json"></rigreel-player>'));
  await page.getByText('Loading…').waitFor();
  await (await held).continue();
  await page.getByText('Loading…').waitFor({ state: 'hidden' });
  assert.ok(await page.locator('rigreel-player').evaluate((player) => player.info.frameCount > 1));
});

test('the player shows a failure as text, and a closed worker rejects what was asked of it', async () => {
  const page = await pageWithPackage(site);
  const scene = encodeURIComponent('{"actors": [{"model": "<b>bold</b>.glb"}]}');
  await page.evaluate((scene) => (document.body.innerHTML = `<rigreel-player src="data:,${scene}"></rigreel-player>`), scene);
  await page.getByText('there is no file `<b>bold</b>.glb`').waitFor();
  const outcome = await page.evaluate(async () => {
    const scene = await globalThis.rigreel.WorkerScene.load({ duration: 20_000, world: {} });
    return scene.encode('gif', { onProgress: () => scene.close() }).catch((cause) => cause.name);
  });
  assert.equal(outcome, 'AbortError');
});
