// The main module and its chunks, as a worker in Chromium downloads them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, before, test } from 'node:test';
import { brotliCompressSync } from 'node:zlib';
import { pageWithPackage, pathsIn, read, startBrowser } from './support.mjs';

const DIST = '/bindings/wasm/dist';
const COMPRESSED = 'tests/suite/import/compressed';
const LEVEL = 'scenes/iterami/scene.json';

let site, page;
before(async () => {
  site = await startBrowser();
  page = await pageWithPackage(site, pathsIn('scenes', 'tests/formats/1', COMPRESSED).filter((path) => !path.includes('/golden/')));
});
after(() => site.stop());

/** Loads a scene, which is a path or an object, and plays a moment of it. Gives the chunks that were fetched. */
async function chunksFor(scene) {
  site.asked.length = 0;
  await page.evaluate(async (source) => {
    const { rigreel, files } = globalThis;
    const name = typeof source === 'string' ? source : undefined;
    const scene = await rigreel.WorkerScene.load(files.get(name) ?? source, { name, files });
    for (const share of [0, 0.3, 0.6, 0.9]) await scene.frame(share * scene.info.duration);
    await scene.sound(0, scene.info.duration);
    scene.close();
  }, scene);
  return site.asked.flatMap((path) => /rigreel-(\w+)\.wasm$/.exec(path)?.[1] ?? []).sort();
}

test('the main module is under 2 MB with Brotli', () => {
  assert.ok(brotliCompressSync(read(`${DIST}/rigreel.wasm`)).length < 2e6);
});

test('a scene fetches only the chunks for its own formats', async () => {
  const mp3 = execFileSync('ffmpeg', '-v error -f lavfi -i sine=d=0.5 -f mp3 -'.split(' '));
  await page.evaluate((base64) => globalThis.files.set('tone.mp3', Uint8Array.fromBase64(base64)), mp3.toString('base64'));
  for (const [scene, chunks] of [
    ['scenes/short/scene.json', []],
    ['scenes/dialogue/scene.json', []],
    ['scenes/campfire/scene.json', []],
    [{ props: [{ model: `${COMPRESSED}/tube.glb` }] }, []],
    [LEVEL, ['levels']],
    [{ world: {}, audio: 'tone.mp3' }, ['sounds']],
    [{ world: {}, font: 'tests/formats/1/two-letters.ttf', subtitles: [{ t: 0, text: 'A' }] }, ['fonts']],
    [{ props: [{ model: `${COMPRESSED}/tube.draco.glb` }] }, ['models']],
    [{ props: [{ model: { parts: [{ box: [1, 1, 1] }] }, texture: `${COMPRESSED}/etc1s.ktx2` }] }, ['images']],
  ]) {
    assert.deepEqual(await chunksFor(scene), chunks, JSON.stringify(scene));
  }
});

test('a chunk that is missing, or is of another build, is named in an error, and a later try works', async () => {
  const path = `${DIST}/rigreel-levels.wasm`;
  const otherBuild = read(path);
  otherBuild[otherBuild.indexOf('memory-0-') + 'memory-0-'.length] = 'x'.charCodeAt(0);
  for (const [answer, words] of [[null, /rigreel-levels\.wasm: status 404/], [otherBuild, /rigreel-levels\.wasm and rigreel\.wasm are from different builds/]]) {
    site.answers.set(path, answer);
    await assert.rejects(chunksFor(LEVEL), words);
  }
  site.answers.delete(path);
  assert.deepEqual(await chunksFor(LEVEL), ['levels']);
});

test('a scene can still be used after its encoders could not be fetched', async () => {
  const encode = () => page.evaluate(async () => {
    globalThis.scene ??= await globalThis.rigreel.WorkerScene.load({ duration: 0.2, world: {} });
    return (await globalThis.scene.encode('gif')).frames;
  });
  site.answers.set(`${DIST}/rigreel-encoders.wasm`, null);
  await assert.rejects(encode(), /status 404/);
  site.answers.delete(`${DIST}/rigreel-encoders.wasm`);
  assert.equal(await encode(), 6);
});
