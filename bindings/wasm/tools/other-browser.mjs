// node tools/other-browser.mjs COMMAND...
// Has any browser draw the golden scenes in workers, and compares its frames with the command line's. COMMAND is given a URL to open,
// and must run until the browser closes.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { goldenInputs, goldenScenes, startServer } from '../tests/support.mjs';

const RESULT = '/result/';

/** It runs in the browser, and gives the paths of the scenes that differ. */
async function compare(scenes, paths) {
  const { WorkerScene } = await import('/bindings/wasm/dist/index.js');
  const files = new Map(await Promise.all(paths.map(async (path) => [path, await (await fetch(path)).arrayBuffer()])));
  const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const faults = [];
  for (const { name, times, hashes } of scenes) {
    const scene = await WorkerScene.load(files.get(name), { name, files });
    const drawn = await Promise.all(times.map(async (t) => hex(await crypto.subtle.digest('SHA-256', (await scene.frame(t)).data))));
    if (drawn.join() !== hashes.join()) faults.push(name);
    scene.close();
  }
  return faults;
}

const [program, ...words] = process.argv.slice(2);
if (!program) {
  console.error('Give the command of a browser, such as `firefox --headless`.');
  process.exit(2);
}
const scenes = goldenScenes();
const server = await startServer();
server.answers.set('/compare.html', `<!doctype html><script type="module">
  const faults = await (${compare})(${JSON.stringify(scenes)}, ${JSON.stringify(goldenInputs())}).catch((cause) => [String(cause)]);
  fetch('${RESULT}' + encodeURIComponent(JSON.stringify(faults)));
</script>`);
const browser = spawn(program, [...words, `${server.origin}/compare.html`], { stdio: 'ignore' });
let fault;
browser.on('error', (cause) => (fault = cause.message)).on('exit', () => (fault = `${program} ended without an answer`));
setTimeout(() => (fault = `${program} gave no answer in ten minutes`), 600_000);
const result = () => server.asked.find((path) => path.startsWith(RESULT));
while (!result() && !fault) await sleep(200);
browser.kill();
server.close();
const faults = result() ? JSON.parse(result().slice(RESULT.length)) : [fault];
console.log(faults.length === 0 ? `All ${scenes.length} scenes have the command line's bits.` : `These failed:\n${faults.join('\n')}`);
process.exit(faults.length === 0 ? 0 : 1);
