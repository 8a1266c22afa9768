// The main module and its chunks, as Chromium downloads them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, before, test } from 'node:test';
import { brotliCompressSync } from 'node:zlib';
import { pageWithPackage, pathsIn, read, startBrowser } from './support.mjs';

const DIST = '/bindings/wasm/dist';
const COMPRESSED = 'tests/suite/import/compressed';
const FONT = 'tests/formats/1/two-letters.ttf';
const LEVEL = 'scenes/iterami/scene.json';

let site;
before(async () => (site = await startBrowser()));
after(() => site.stop());

const newPage = () => pageWithPackage(site, [...pathsIn('scenes', COMPRESSED).filter((path) => !path.includes('/golden/')), FONT]);

async function chunksFetchedBy(work) {
  site.asked.length = 0;
  await work();
  return site.asked.flatMap((path) => /rigreel-(\w+)\.wasm$/.exec(path)?.[1] ?? []).sort();
}

/** Loads a scene, which is a path or an object, as the page's `scene`, and plays moments of it. */
function play(page, source, kind = 'WorkerScene') {
  return page.evaluate(async ([source, kind]) => {
    const { rigreel, files } = globalThis;
    const name = typeof source === 'string' ? source : undefined;
    const scene = (globalThis.scene = await rigreel[kind].load(files.get(name) ?? source, { name, files }));
    for (const share of [0, 0.3, 0.6, 0.9]) await scene.frame(share * scene.info.duration);
    await scene.sound(0, scene.info.duration);
  }, [source, kind]);
}

/** What a site may send in a chunk's place, and the words of the error for each. */
function wrongAnswers(path) {
  const otherBuild = read(path);
  otherBuild[otherBuild.indexOf('memory-0-') + 'memory-0-'.length] = 'x'.charCodeAt(0);
  return [
    [null, /-\w+\.wasm: status 404/],
    ['<!doctype html>', /-\w+\.wasm: the site sent a web page/],
    [read(path).subarray(0, 999), /cannot compile \S+-\w+\.wasm/],
    [otherBuild, /-\w+\.wasm and rigreel\.wasm are from different builds/],
  ];
}

test('the main module is under 2 MB with Brotli', () => {
  assert.ok(brotliCompressSync(read(`${DIST}/rigreel.wasm`)).length < 2e6);
});

test('a scene fetches only the chunks for its own formats, and a page fetches each once', async () => {
  const page = await newPage();
  const mp3 = execFileSync('ffmpeg', '-v error -f lavfi -i sine=d=0.5 -f mp3 -'.split(' '));
  await page.evaluate((base64) => globalThis.files.set('tone.mp3', Uint8Array.fromBase64(base64)), mp3.toString('base64'));
  for (const [scene, chunks] of [
    ['scenes/short/scene.json', []],
    ['scenes/dialogue/scene.json', []],
    ['scenes/campfire/scene.json', []],
    [{ props: [{ model: `${COMPRESSED}/tube.glb` }] }, []],
    [LEVEL, ['levels']],
    [LEVEL, []],
    [{ world: {}, audio: 'tone.mp3' }, ['sounds']],
    [{ world: {}, font: FONT, subtitles: [{ t: 0, text: 'A' }] }, ['fonts']],
    [{ props: [{ model: `${COMPRESSED}/tube.draco.glb` }] }, ['models']],
    [{ props: [{ model: { parts: [{ box: [1, 1, 1] }] }, texture: `${COMPRESSED}/etc1s.ktx2` }] }, ['images']],
  ]) {
    assert.deepEqual(await chunksFetchedBy(() => play(page, scene)), chunks, JSON.stringify(scene));
  }
  const check = (watch) => page.evaluate((watch) => globalThis.rigreel.checkInWorker({ actors: [{ model: 'builtin:humanoid' }] }, { watch }), watch);
  assert.deepEqual(await chunksFetchedBy(() => check(false)), []);
  assert.deepEqual(await chunksFetchedBy(() => check(true)), ['review']);
});

test("loads on the page's own thread fetch every chunk once between them", async () => {
  const page = await newPage();
  const all = pathsIn(DIST).flatMap((path) => /rigreel-(\w+)\.wasm$/.exec(path)?.[1] ?? []).sort();
  assert.deepEqual(await chunksFetchedBy(() => Promise.all([1, 2, 3].map(() => play(page, LEVEL, 'Scene')))), all);
});

for (const kind of ['Scene', 'WorkerScene']) {
  test(`a wrong chunk fails only the ${kind} that needs it, is named, and is fetched again`, async () => {
    const [page, path] = [await newPage(), `${DIST}/rigreel-levels.wasm`];
    for (const [answer, words] of wrongAnswers(path)) {
      site.answers.set(path, answer);
      await assert.rejects(play(page, LEVEL, kind), words);
      await play(page, 'scenes/duck.json', kind);
    }
    site.answers.delete(path);
    assert.deepEqual(await chunksFetchedBy(() => play(page, LEVEL, kind)), ['levels']);
  });
}

test('a scene can still be used after its encoders could not be loaded', async () => {
  const [page, path] = [await newPage(), `${DIST}/rigreel-encoders.wasm`];
  await play(page, { duration: 0.2, world: {} });
  const encode = () => page.evaluate(async () => (await globalThis.scene.encode('gif')).frames);
  for (const [answer, words] of wrongAnswers(path)) {
    site.answers.set(path, answer);
    await assert.rejects(encode(), words);
  }
  site.answers.delete(path);
  assert.equal(await encode(), 6);
});
