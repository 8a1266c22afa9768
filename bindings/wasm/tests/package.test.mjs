// The package in Node, against the command line.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Scene, check, schema } from '../dist/index.js';
import { pathsIn, read, rigreel, scratchFolder } from './support.mjs';

const name = 'scenes/short/scene.json';
const files = new Map(pathsIn('scenes/short', 'scenes/parts').map((path) => [path, read(path)]));
const WALK = { duration: 1, actors: [{ model: 'builtin:humanoid', animation: 'walk' }] };
const folder = scratchFolder();

test("reports and poses are the command line's", async () => {
  assert.deepEqual(await check(read(name), { name, files, watch: false }), JSON.parse(rigreel('check', name, '--json', '--no-watch')));
  const scene = await Scene.load(read(name), { name, files });
  assert.deepEqual(scene.pose(12.5), JSON.parse(rigreel('pose', name, '--at', '12.5')));
  assert.ok('actors' in (await schema()).properties);
});

test("an mp4 with sound, and a GIF, are the command line's bytes", async () => {
  const scene = await Scene.load(read(name), { name, files, scale: 4, resolution: [160, 90] });
  for (const format of ['mp4', 'gif']) {
    const path = join(folder, `film.${format}`);
    rigreel('render', name, '--scale=4', '--resolution=160x90', '--from=5', '--to=6', '-o', path);
    const progress = [];
    const { bytes } = scene.encode(format, { start: 5, end: 6, onProgress: (done) => progress.push(done) });
    assert.ok(readFileSync(path).equals(bytes), format);
    assert.ok(progress.length > 2 && progress.at(-1) === 1);
  }
  const sound = scene.sound(5, 6);
  assert.ok(sound.length === 96_000 && sound.some((level) => level !== 0));
});

test('a mistake is an error with its place, and a wrong argument leaves the scene usable', async () => {
  await assert.rejects(Scene.load('{"actors": [\n{"model": "builtin:humanoid", "animation": "wlak"}]}'), (error) => {
    const [{ code, line, suggestion }] = error.diagnostics;
    assert.deepEqual([error.name, error.kind, code, line, suggestion], ['RigreelError', 'scene', 'unknown-clip', 2, 'walk']);
    return true;
  });
  for (const options of [{ scale: 1.5 }, { size: [1] }, { fps: 0 }, { sise: '1080p' }]) {
    await assert.rejects(Scene.load(WALK, options), { kind: 'usage' });
  }
  const scene = await Scene.load(WALK);
  for (const t of [NaN, undefined, 'soon']) assert.throws(() => scene.frame(t), { kind: 'usage' });
  assert.equal(scene.frame(0).data.length, 640 * 480 * 4);
});

test('FBX and WebM are refused by name', async () => {
  const report = await check({ actors: [{ model: 'a.fbx' }] }, { files: { 'a.fbx': 'Kaydara FBX Binary  \0' } });
  assert.deepEqual(report.diagnostics.map(({ code, message }) => [code, message]), [['unsupported', 'FBX cannot be read in a browser']]);
  const scene = await Scene.load(WALK);
  assert.throws(() => scene.encode('webm'), /WebM needs ffmpeg/);
});

test('any field of a KTX2 header may be damaged, and gives a diagnostic at worst', async () => {
  for (const format of ['etc1s', 'zstd']) {
    const whole = read(`tests/suite/import/compressed/${format}.ktx2`);
    const codes = new Set();
    for (let at = 12; at < 340; at += 4) {
      for (const number of [0xffff_ffff, 0xffff_ffe0, 5]) {
        const bytes = Buffer.from(whole);
        bytes.writeUInt32LE(number, at);
        const scene = { props: [{ model: { parts: [{ box: [1, 1, 1] }] }, texture: 'a.ktx2' }] };
        for (const { code } of (await check(scene, { files: { 'a.ktx2': bytes }, watch: false })).diagnostics) codes.add(code);
      }
    }
    assert.deepEqual([...codes].sort(), ['bad-texture', 'limit']);
  }
});

test('a scene reads only the files that it is given', async () => {
  const box = (side) => JSON.stringify({ parts: [{ box: [side, side, side] }] });
  const load = (model) => Scene.load({ actors: [{ model }] }, { files: { 'box.json': box(2), '../box.json': box(4) } });
  for (const [model, half] of [['BOX.json', 1], ['../box.json', 2]]) {
    assert.equal(Math.abs((await load(model)).pose(0, { vertices: true }).actors[0].vertices[0][0]), half);
  }
  await assert.rejects(load('package.json'), /there is no file/);
  await assert.rejects(load('http://localhost/box.json'), /only local files/);
});
