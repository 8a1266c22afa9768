// Gives the size of the module and of each chunk, and how fast Chromium loads and plays the short film. Each frame is drawn in the worker and put on a canvas.
import { basename } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { pageWithPackage, pathsIn, read, startBrowser } from '../tests/support.mjs';

const megabytes = (bytes) => `${(bytes.length / 1e6).toFixed(2)} MB`;
for (const path of pathsIn('bindings/wasm/dist').filter((path) => path.endsWith('.wasm'))) {
  const module = read(path);
  console.log(`${basename(path)} is ${megabytes(module)}: ${megabytes(brotliCompressSync(module))} with Brotli, and ${megabytes(gzipSync(module, { level: 9 }))} with gzip.`);
}

const site = await startBrowser();
const page = await pageWithPackage(site, pathsIn('scenes/short', 'scenes/parts'));
for (const turn of ['first', 'second']) {
  const figures = await page.evaluate(async (name) => {
    const { rigreel, files } = globalThis;
    const times = [performance.now()];
    const scene = await rigreel.WorkerScene.load(files.get(name), { name, files });
    const { size: [width, height], frameCount, fps } = scene.info;
    const context = new OffscreenCanvas(width, height).getContext('2d');
    times.push(performance.now());
    for (let frame = 0; frame < frameCount; frame += 1) context.putImageData(new ImageData((await scene.frame(frame / fps)).data, width), 0, 0);
    times.push(performance.now());
    await scene.encode('mp4');
    times.push(performance.now());
    scene.close();
    const [load, play, encode] = times.slice(1).map((time, index) => (time - times[index]) / 1000);
    return `loads in ${load.toFixed(2)} s, plays at ${(frameCount / play).toFixed(0)} fps, and becomes an mp4 in ${encode.toFixed(1)} s`;
  }, 'scenes/short/scene.json');
  console.log(`The ${turn} time, the film ${figures}.`);
}
await site.stop();
