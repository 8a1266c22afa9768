// The playground in Chromium, as a person uses it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { REPOSITORY, read, rigreel, scratchFolder, startBrowser } from './support.mjs';

const SCENE = `// é😀 A walk.
{"duration": 1, "camera": {"size": [320, 240]}, "audio": [{"file": "builtin:babble", "text": "Hello"}],
 "actors": [{"name": "😀", "model": "builtin:humanoid", "animation": "walk"}]}`;

let site;
const folder = scratchFolder();
before(async () => (site = await startBrowser()));
after(() => site.stop());

/** Opens the playground in a new profile. The test fails if the page throws, or asks for anything but the site's own files. */
async function visit(context, fragment = '', options = {}) {
  const base = `${site.origin}/bindings/wasm/site/`;
  const profile = await site.browser.newContext(options);
  profile.setDefaultTimeout(120_000);
  const page = await profile.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  profile.on('request', (request) => {
    const isOwn = request.method() === 'GET' && [base, 'data:', 'blob:'].some((start) => request.url().startsWith(start));
    if (!isOwn) faults.push(request.url());
  });
  context.after(async () => {
    await profile.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${base}index.html${fragment}`);
  return page;
}

const status = (page, text) => page.locator('#status', { hasText: text }).waitFor();
const picture = (page) => page.locator('canvas').evaluate((canvas) => canvas.toDataURL());
const lines = async (page) => (await page.locator('.cm-line').allTextContents()).join('\n');
const fragmentOf = (project) => `#scene=${deflateSync(JSON.stringify(project)).toString('base64url')}`;

/** Runs `change`, and waits until the next scene has loaded and been drawn. */
async function redrawn(page, change) {
  await page.locator('rigreel-player').evaluate((player) => {
    const next = (type) => new Promise((resolve) => player.addEventListener(type, () => resolve(), { once: true }));
    globalThis.drawn = next('load').then(() => next('timeupdate'));
  });
  await change();
  await page.evaluate(() => globalThis.drawn);
  return picture(page);
}

async function write(page, text) {
  await page.getByRole('textbox', { name: 'Scene' }).click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(text);
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(([name, base64]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
    return transfer;
  }, [name, bytes.toString('base64')]);
  await page.dispatchEvent('.cm-content', 'drop', { dataTransfer });
}

async function exported(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: button }).click()]);
  assert.match(download.suggestedFilename(), /^two-in-a-park\.(mp4|gif)$/);
  const options = '-v error -count_frames -show_entries stream=codec_name,nb_read_frames -of json'.split(' ');
  return JSON.parse(execFileSync('ffprobe', [...options, await download.path()])).streams;
}

test('edit, see an error, fix it, drop a GLB, export, reload, and open a shared link', async (context) => {
  const page = await visit(context);
  await status(page, 'frames');
  const good = await redrawn(page, () => write(page, SCENE));
  await status(page, '30 frames');

  await write(page, SCENE.replace('"walk"', '"wlak"'));
  await status(page, 'last picture that worked');
  assert.equal(await page.locator('.cm-lintRange-error').textContent(), '"wlak"');
  assert.equal(await picture(page), good);
  await page.getByRole('button', { name: 'Fix' }).click();
  await status(page, '30 frames');
  assert.equal(await lines(page), SCENE);

  const glb = join(folder, 'duck.glb');
  rigreel('export', 'scenes/duck.json', '--clips', 'all', '-o', glb);
  const withDuck = await redrawn(page, () => drop(page, 'duck.glb', readFileSync(glb)));
  assert.notEqual(withDuck, good);
  const text = await lines(page);
  assert.match(text, /"model": "duck.glb"/);

  const [video, sound] = await exported(page, 'Export mp4');
  assert.deepEqual([video.codec_name, video.nb_read_frames, sound.codec_name], ['h264', '30', 'aac']);
  assert.deepEqual(await exported(page, 'Export GIF'), [{ codec_name: 'gif', nb_read_frames: '30' }]);

  await page.reload();
  await status(page, '30 frames');
  assert.equal(await lines(page), text);

  await drop(page, 'private.txt', Buffer.from('notes'));
  await page.locator('#file-list', { hasText: 'private.txt' }).waitFor();
  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByRole('dialog', { name: 'Share this scene' }).waitFor();
  const friend = await visit(context, new URL(await page.getByLabel('Link').inputValue()).hash);
  await friend.waitForFunction((wanted) => document.querySelector('rigreel-player').shadowRoot?.querySelector('canvas').toDataURL() === wanted, withDuck);
  assert.equal(await lines(friend), text);
  assert.equal(await friend.getByLabel('Name').inputValue(), 'Two in a park');
  assert.equal(await friend.locator('#file-list li').count(), 1);
});

test('completion comes from the schema, and unmatched bones are listed', async (context) => {
  const page = await visit(context);
  await status(page, 'frames');
  await write(page, '{"actors": [{"model": "builtin:humanoid", "animation": {"tracks": {"spnie": [{"rot": [0, 0, 9]}]}}, }]}');
  for (let step = 0; step < 3; step += 1) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('"shadi');
  await page.getByRole('option', { name: 'shading' }).click();
  await page.keyboard.type('sm');
  await page.getByRole('option', { name: 'smooth' }).click();
  assert.match(await lines(page), /, "shading": "smooth"}]}$/);
  await write(page, '{"actors": [{"model": "builtin:humanoid", "animation": {"tracks": {"spnie": [{"rot": [0, 0, 9]}]}}}]}');
  await page.reload();
  await page.locator('#bone-list', { hasText: /spnie.*Did you mean spine\?/ }).waitFor();
});

test('a shared scene fetches nothing, its text stays text, and it replaces no work', async (context) => {
  const page = await visit(context);
  await status(page, 'frames');
  await write(page, SCENE);
  await status(page, '30 frames');
  const markup = '<img id=injected src=x>';
  const props = [{ model: `${site.origin}/scenes/parts/model.json` }, { model: '../../../scenes/duck.json' }, { model: markup }];
  await page.evaluate((fragment) => (location.hash = fragment), fragmentOf({ text: JSON.stringify({ props }), files: [[`${markup}.png`, '']] }));
  for (const words of ['only local files are read', 'scenes/duck.json', markup]) await page.locator('#problem-list', { hasText: words }).waitFor();
  await page.locator('#file-list', { hasText: markup }).waitFor();
  assert.equal(await page.locator('#injected').count(), 0);

  await page.getByLabel('Open a scene').selectOption(await page.locator('option', { hasText: 'Two in a park, ' }).getAttribute('value'));
  await status(page, '30 frames');
  assert.equal(await lines(page), SCENE);

  for (const [fragment, words] of [
    [fragmentOf({ text: SCENE, files: [] }).slice(0, -9), 'cut short'],
    [fragmentOf({ text: ' '.repeat(17 << 20), files: [] }), 'over the limit'],
  ]) {
    await page.evaluate((fragment) => (location.hash = fragment), fragment);
    await page.locator('#notice', { hasText: words }).waitFor();
    assert.equal(await lines(page), SCENE);
  }
});

test('two tabs that edit one scene each keep their work', async (context) => {
  const first = await visit(context);
  await status(first, 'frames');
  await write(first, SCENE);
  await first.locator('option', { hasText: 'Two in a park, ' }).waitFor({ state: 'attached' });
  const second = await first.context().newPage();
  await second.goto(first.url());
  await status(second, '30 frames');
  const lengthen = async (page, seconds) => {
    await write(page, SCENE.replace('"duration": 1', `"duration": ${seconds}`));
    await status(page, `${30 * seconds} frames`);
  };
  await lengthen(first, 2);
  second.once('dialog', (question) => question.accept());
  await second.getByRole('button', { name: 'Delete' }).click();
  await second.locator('#notice', { hasText: 'it was not deleted' }).waitFor();
  await lengthen(second, 3);
  for (const [page, seconds] of [[first, 2], [second, 3]]) {
    await page.reload();
    await status(page, `${30 * seconds} frames`);
  }
});

test('saved work can be renamed and deleted', async (context) => {
  const page = await visit(context);
  const work = page.locator('optgroup[label="Your work"] option');
  await status(page, 'frames');
  assert.ok(await page.getByRole('button', { name: 'Delete' }).isHidden());
  await write(page, SCENE);
  await page.getByLabel('Name').fill(' A walk ');
  await page.keyboard.press('Enter');
  await work.filter({ hasText: /^A walk, / }).waitFor({ state: 'attached' });
  await page.reload();
  await status(page, '30 frames');
  assert.deepEqual([await page.getByLabel('Name').inputValue(), await work.count()], ['A walk', 1]);

  page.once('dialog', (question) => question.dismiss());
  await page.getByRole('button', { name: 'Delete' }).click();
  await page.reload();
  await status(page, '30 frames');
  page.once('dialog', (question) => question.accept());
  await page.getByRole('button', { name: 'Delete' }).click();
  await work.waitFor({ state: 'detached' });
  await page.reload();
  await status(page, 'frames');
  assert.deepEqual([await page.getByLabel('Name').inputValue(), await work.count()], ['Two in a park', 0]);
  const keys = await page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    return result((await result(indexedDB.open('keyval-store'))).transaction('keyval').objectStore('keyval').getAllKeys());
  });
  assert.deepEqual(keys, ['projects']);
});

test('a save that fails is reported, and the work is not replaced without asking', async (context) => {
  const page = await visit(context);
  await status(page, 'frames');
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('The disk is full.', 'QuotaExceededError');
    };
  });
  await write(page, SCENE);
  await page.locator('#notice', { hasText: 'did not keep your work' }).waitFor();
  const asked = page.waitForEvent('dialog').then((question) => question.dismiss());
  await page.getByLabel('Open a scene').selectOption({ label: 'Duck' });
  await asked;
  assert.equal(await lines(page), SCENE);
  await page.waitForFunction(() => document.querySelector('select').selectedOptions[0].label === 'Two in a park');
});

test('a dropped folder opens its scene, with the files in the folders within it', async (context) => {
  const page = await visit(context);
  await status(page, 'frames');
  for (const name of ['short', 'parts']) cpSync(join(REPOSITORY, 'scenes', name), join(folder, 'film', name), { recursive: true });
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, 'film')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  await status(page, '900 frames');
  for (const name of ['assets/door.png', '../parts/model.json']) await page.locator('#file-list', { hasText: name }).waitFor();
});

test('a check that cannot finish says so among the problems', async (context) => {
  site.answers.set('/bindings/wasm/site/rigreel-review.wasm', null);
  context.after(() => site.answers.delete('/bindings/wasm/site/rigreel-review.wasm'));
  const page = await visit(context);
  await page.locator('#problem-list', { hasText: /The check did not finish.*status 404/ }).waitFor();
});

test('an export shows its progress and can be cancelled', async (context) => {
  const page = await visit(context, fragmentOf({ text: '{"duration": 20000, "world": {}}', files: [] }));
  await status(page, '600000 frames');
  await page.getByRole('button', { name: 'Export mp4' }).click();
  await page.waitForFunction(() => document.querySelector('progress').value > 0);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.locator('#export-dialog').waitFor({ state: 'hidden' });
  assert.ok(await page.locator('#notice').isHidden());
});

test("each example opens, and the page fits a phone's width", async (context) => {
  const page = await visit(context, '', { viewport: { width: 360, height: 740 } });
  await status(page, 'frames');
  for (const { path } of JSON.parse(read('bindings/wasm/site/examples.json')).slice(1)) {
    await redrawn(page, () => page.getByLabel('Open a scene').selectOption(path));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
  }
});
