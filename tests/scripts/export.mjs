// node export.mjs BINARY [--clips] INPUT...
// Exports each input, as a film or as a character with all its clips. An input of several files has commas between them.
// It then fails if Khronos's validator finds an error or three.js poses it unlike `rigreel pose`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import validator from 'gltf-validator';
import { AnimationMixer, Box3, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// Of the actors' largest side.
const TOLERANCE = 0.001;
const VERTICES_TRIED = 200;

const [binary, ...operands] = process.argv.slice(2);
const asCharacters = operands.includes('--clips');
const inputs = operands.filter((operand) => operand !== '--clips');
const rigreel = (...words) => execFileSync(binary, words, { maxBuffer: 1 << 30, stdio: ['ignore', 'pipe', 'ignore'] });
const point = (numbers) => new Vector3(...numbers);
const gap = (wanted, found) => found.reduce((least, other) => Math.min(least, other.distanceTo(wanted)), Infinity);

// How far three.js is from the pose, as a share of its size. Vertices are matched by nearness, since an export splits them.
function difference(gltf, pose) {
  const [bones, skin] = [{}, []];
  gltf.scene.updateMatrixWorld(true);
  gltf.scene.traverse((node) => {
    if (node.isBone) (bones[node.userData.name] ??= []).push(node.getWorldPosition(new Vector3()));
    for (let i = 0; node.isMesh && i < node.geometry.attributes.position.count; i++) {
      skin.push(node.localToWorld(node.getVertexPosition(i, new Vector3())));
    }
  });
  // An export shrinks a hidden actor to a point.
  const actors = pose.actors.filter((actor) => actor.visible !== false);
  const vertices = actors.flatMap((actor) => actor.vertices).map(point);
  const step = Math.ceil(vertices.length / VERTICES_TRIED);
  const gaps = [
    asCharacters ? 0 : gap(point(pose.camera.pos), [gltf.cameras[0].getWorldPosition(new Vector3())]),
    ...actors.flatMap((actor) => actor.bones).map((bone) => gap(point(bone.position), bones[bone.name] ?? [])),
    ...vertices.filter((_, i) => i % step === 0).map((vertex) => gap(vertex, skin)),
  ];
  return Math.max(...gaps) / (Math.max(...new Box3().setFromPoints(vertices).getSize(new Vector3()).toArray()) || 1);
}

function filmDifferences(gltf, files) {
  const mixer = new AnimationMixer(gltf.scene);
  gltf.animations.forEach((clip) => mixer.clipAction(clip).play());
  const { duration } = JSON.parse(rigreel('check', ...files, '--json')).summary;
  return [0, 0.313, 0.771, 0.99].map((share) => {
    mixer.setTime(share * duration);
    return difference(gltf, JSON.parse(rigreel('pose', ...files, '--vertices', '--at', String(share * duration))));
  });
}

// Each clip that rigreel lists is played by its name.
function clipDifferences(gltf, files) {
  const { clips } = JSON.parse(rigreel('check', ...files, '--json', '--no-watch')).summary.actors[0];
  const mixer = new AnimationMixer(gltf.scene);
  return clips.flatMap((name) => {
    const clip = gltf.animations.find((animation) => animation.name === name);
    if (clip === undefined) return [Infinity];
    mixer.stopAllAction().clipAction(clip).play();
    const times = [0.313, 0.771].map((share) => share * clip.duration);
    const lines = rigreel('pose', ...files, '--clip', name, '--vertices', '--at', times.join()).toString().trim().split('\n');
    clipCount += 1;
    return lines.map(JSON.parse).map((pose) => {
      mixer.setTime(pose.t);
      return difference(gltf, pose);
    });
  });
}

const folder = mkdtempSync(join(tmpdir(), 'rigreel-export-'));
const output = join(folder, 'film.glb');
let [worst, clipCount] = [0, 0];
for (const input of inputs) {
  const files = input.split(',');
  rigreel('export', ...files, ...(asCharacters ? ['--clips', 'all'] : []), '-o', output);
  const bytes = new Uint8Array(readFileSync(output));
  const errors = (await validator.validateBytes(bytes)).issues.messages.filter((message) => message.severity === 0);
  // Node has no image decoder.
  const loader = new GLTFLoader().register(() => ({ name: 'skip', loadTexture: async () => null }));
  const gltf = await loader.parseAsync(bytes.buffer, '');
  const differences = asCharacters ? clipDifferences(gltf, files) : filmDifferences(gltf, files);
  worst = Math.max(worst, ...differences);
  if (errors.length > 0 || !differences.every((share) => share <= TOLERANCE)) {
    console.log(`FAIL ${input}`, errors, differences);
    process.exitCode = 1;
  }
}
rmSync(folder, { recursive: true });
console.log(`${inputs.length} exports${asCharacters ? ` of ${clipCount} clips` : ''}; three.js differs by at most ${(100 * worst).toFixed(3)}% of a scene's actors`);
