// Has Phaser load sprite sheets in Chromium, make their animations, and draw every frame. Each must be the untrimmed sheet's cell.
//
//     node phaser.mjs RIGREEL INPUT CLIPS
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const [rigreel, input, clips] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'rigreel-phaser-'));

function sheet(name, ...options) {
  const common = ['--clips', clips, '--fps', '8', '--directions', '4', '--pixels-per-unit', '20', '--format', 'phaser'];
  execFileSync(rigreel, ['sprites', input, ...common, ...options, '-o', join(folder, `${name}.png`)]);
  const [png, json] = ['png', 'json'].map((ending) => readFileSync(join(folder, `${name}.${ending}`)));
  return { png: `data:image/png;base64,${png.toString('base64')}`, json: JSON.parse(json) };
}

// Runs in the page. Gives each animation, and how many of its frames Phaser draws as the plain sheet has them.
async function play([tested, plain]) {
  const { Phaser, OffscreenCanvas } = globalThis;
  const { w: width, h: height } = plain.json.frames[0].sourceSize;
  const scene = await new Promise((resolve) => {
    function preload() {
      this.load.aseprite('actor', tested.png, tested.json);
      this.load.image('plain', plain.png);
    }
    function create() {
      resolve(this);
    }
    // With `pixelArt`, Phaser's canvas renderer would stretch each frame by half a pixel.
    new Phaser.Game({ type: Phaser.CANVAS, width, height, transparent: true, antialias: false, scene: { preload, create } });
  });
  const sprite = scene.add.sprite(plain.json.meta.pivot.x, plain.json.meta.pivot.y, 'actor');
  const reference = new OffscreenCanvas(width, height).getContext('2d');
  const pixels = (context) => context.getImageData(0, 0, width, height).data.join();
  const found = [];
  for (const animation of scene.anims.createFromAseprite('actor')) {
    let right = 0;
    for (const frame of animation.frames) {
      sprite.play(animation.key).anims.pause(frame);
      await new Promise((resolve) => scene.game.events.once('postrender', resolve));
      const { x, y } = plain.json.frames[frame.textureFrame].frame;
      reference.clearRect(0, 0, width, height);
      reference.drawImage(scene.textures.get('plain').getSourceImage(), x, y, width, height, 0, 0, width, height);
      right += pixels(scene.game.context) === pixels(reference);
    }
    found.push({ name: animation.key, frames: right, duration: animation.duration });
  }
  return found;
}

const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--disable-background-networking'] });
setTimeout(() => assert.fail('Phaser did not finish'), 300_000).unref();
try {
  const plain = sheet('plain');
  const frames = Object.values(plain.json.frames);
  const wanted = plain.json.meta.frameTags.map(({ name, from, to }) => ({
    name,
    frames: to - from + 1,
    duration: frames.slice(from, to + 1).reduce((sum, frame) => sum + frame.duration, 0),
  }));
  for (const tested of [plain, sheet('trimmed', '--trim', '--padding', '1')]) {
    const page = await browser.newPage();
    await page.addScriptTag({ path: fileURLToPath(new URL('node_modules/phaser/dist/phaser.min.js', import.meta.url)) });
    assert.deepEqual(await page.evaluate(play, [tested, plain]), wanted);
  }
  console.log(`${input}: Phaser draws all ${frames.length} frames of ${wanted.length} animations, plain and trimmed`);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
