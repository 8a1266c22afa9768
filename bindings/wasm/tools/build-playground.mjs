// Builds the playground into site/, from the package in dist/. With --serve, it then serves that on localhost.
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import * as esbuild from 'esbuild';
import { check, schema } from '../dist/index.js';

const SCENES = '../../scenes';
const EXAMPLES = [
  ['Two in a park', 'park.json'],
  ['One Cup', 'dialogue/scene.json'],
  ['Night Shift', 'short/scene.json'],
  ['Campfire', 'campfire/scene.json'],
  ['Duck', 'duck.json'],
  ['A minimal rig', 'minimal.json'],
  ['Tentacle', 'tentacle.json'],
  ['Corridor walk', 'walk.json'],
  ['Three walkers', 'parts.json'],
  ['An iterami level', 'iterami/scene.json'],
  ['A Windage level', 'windage/scene.json'],
  ['A Gang Garrison 2 map', 'gg2/scene.json'],
  ['A WorkAdventure map', 'workadventure/scene.json'],
];

// Its advice is for the command line.
const STARTER = readFileSync('../../src/builtin/starter.json', 'utf8').replace(/^\/\/ `rigreel check`.*\n/m, '').replace(', .fbx', '');

const SOURCES = new Map(
  readdirSync(SCENES, { recursive: true })
    .filter((path) => statSync(join(SCENES, path)).isFile())
    .map((path) => [path.replaceAll(sep, '/'), readFileSync(join(SCENES, path))]),
).set('park.json', Buffer.from(STARTER));

/** Copies a scene and the files that it reads into site/examples/, and gives its entry in the list. */
async function addExample([title, path]) {
  const report = await check(SOURCES.get(path), { name: path, files: SOURCES, watch: false });
  if (!report.ok) throw new Error(`${path}: ${JSON.stringify(report.diagnostics)}`);
  const read = report.summary.files.map(posix.normalize).filter((name) => SOURCES.has(name));
  for (const name of read) {
    mkdirSync(posix.dirname(`site/examples/${name}`), { recursive: true });
    writeFileSync(`site/examples/${name}`, SOURCES.get(name));
  }
  const files = read.filter((name) => name !== path).map((name) => posix.relative(posix.dirname(path), name));
  return { title, path: `examples/${path}`, files };
}

rmSync('site', { recursive: true, force: true });
const examples = [];
for (const example of EXAMPLES) examples.push(await addExample(example));
writeFileSync('site/examples.json', JSON.stringify(examples));
writeFileSync('site/schema.json', JSON.stringify(await schema()));
for (const name of readdirSync('dist').filter((name) => name.endsWith('.wasm'))) cpSync(`dist/${name}`, `site/${name}`);

const context = await esbuild.context({
  entryPoints: ['playground/index.html', 'playground/icon.svg', 'playground/style.css', 'playground/main.ts', 'js/worker.ts'],
  entryNames: '[name]',
  loader: { '.html': 'copy', '.svg': 'copy' },
  // jsonc-parser's other build cannot be bundled.
  mainFields: ['module', 'main'],
  bundle: true,
  minify: true,
  format: 'esm',
  outdir: 'site',
});
await context.rebuild();
if (process.argv.includes('--serve')) {
  const { port } = await context.serve({ host: '127.0.0.1', servedir: 'site' });
  console.log(`The playground is at http://localhost:${port}/. Ctrl-C stops it.`);
} else {
  await context.dispose();
}
