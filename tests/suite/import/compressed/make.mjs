// Writes the files beside it, with the encoders that people use. Run it from a copy of this folder, after
//   npm install @gltf-transform/core@4.5 @gltf-transform/extensions@4.5 draco3d gltfpack@1.3 ktx2-encoder
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3d";
import { encodeToKTX2 } from "ktx2-encoder";

const RINGS = 5;
const SIDES = 6;

// A coloured tube from -0.8 to 0.8 along Y, on two bones, with one clip that moves, bends and perhaps swells it.
function tube(hasMorph) {
  const lists = { position: [], normal: [], colour: [], joints: [], weights: [], offset: [], indices: [] };
  for (let ring = 0; ring < RINGS; ring++) {
    const share = ring / (RINGS - 1);
    for (let side = 0; side < SIDES; side++) {
      const [x, z] = [Math.sin, Math.cos].map((wave) => wave((2 * Math.PI * side) / SIDES));
      lists.position.push(0.3 * x, 1.6 * share - 0.8, 0.3 * z);
      lists.normal.push(x, 0, z);
      lists.colour.push(Math.round(255 * share), 40 * side, Math.round(255 - 255 * share), 255);
      lists.joints.push(0, 1, 0, 0);
      lists.weights.push(1 - share, share, 0, 0);
      lists.offset.push(0.2 * x * share, 0, 0.2 * z * share);
      const [a, b] = [side, (side + 1) % SIDES].map((step) => SIDES * ring + step);
      if (ring + 1 < RINGS) lists.indices.push(a, b, b + SIDES, a, b + SIDES, a + SIDES);
    }
  }
  const document = new Document();
  const buffer = document.createBuffer();
  const data = (type, numbers, Kind = Float32Array) =>
    document.createAccessor().setType(type).setArray(new Kind(numbers)).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setIndices(data("SCALAR", lists.indices, Uint16Array))
    .setAttribute("POSITION", data("VEC3", lists.position))
    .setAttribute("NORMAL", data("VEC3", lists.normal))
    .setAttribute("COLOR_0", data("VEC4", lists.colour, Uint8Array).setNormalized(true))
    .setAttribute("JOINTS_0", data("VEC4", lists.joints, Uint8Array))
    .setAttribute("WEIGHTS_0", data("VEC4", lists.weights));
  const tip = document.createNode("tip");
  const root = document.createNode("root").addChild(tip);
  const skin = document.createSkin().addJoint(root).addJoint(tip);
  const node = document.createNode("tube").setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);
  document.createScene().addChild(root).addChild(node);

  const clip = document.createAnimation("bend");
  const animate = (target, path, output) => {
    const sampler = document.createAnimationSampler().setInput(data("SCALAR", [0, 1])).setOutput(output);
    const channel = document.createAnimationChannel().setTargetNode(target).setTargetPath(path).setSampler(sampler);
    clip.addSampler(sampler).addChannel(channel);
  };
  animate(root, "translation", data("VEC3", [0, 0, 0, 0.3, 0.1, 0]));
  animate(tip, "rotation", data("VEC4", [0, 0, 0, 1, 0, 0, 0.6, 0.8]));
  if (hasMorph) {
    primitive.addTarget(document.createPrimitiveTarget("swell").setAttribute("POSITION", data("VEC3", lists.offset)));
    animate(node, "weights", data("SCALAR", [0, 1]));
  }
  return document;
}

const io = new NodeIO()
  .registerExtensions([KHRDracoMeshCompression])
  .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
// Draco keeps the order of the vertices, by its sequential method, only for a mesh with morph targets.
for (const [name, hasMorph] of [["tube", false], ["morphed", true]]) {
  const document = tube(hasMorph);
  await io.write(`${name}.glb`, document);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  await io.write(`${name}.draco.glb`, document);
}
for (const [name, options] of [["ext", ["-cc"]], ["khr", ["-cz", "-vpf"]]]) {
  execFileSync("npx", ["gltfpack", "-i", "morphed.glb", "-o", `morphed.${name}.glb`, ...options]);
}

// 16 by 14, so the last row of blocks is partial: red and green above, and blue and a hole below.
const quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
const texels = Array.from({ length: 16 * 14 }, (_, at) => quarters[(at % 16 >= 8) + 2 * (at >= 16 * 8)]);
const imageDecoder = async () => ({ width: 16, height: 14, data: new Uint8Array(texels.flat()) });
for (const [name, options] of Object.entries({
  etc1s: { isUASTC: false, generateMipmap: true },
  uastc: { isUASTC: true, generateMipmap: false, needSupercompression: false },
  zstd: { isUASTC: true, generateMipmap: true, needSupercompression: true },
  upward: { isUASTC: true, generateMipmap: false, needSupercompression: false, kvData: { KTXorientation: "ru" } },
})) {
  writeFileSync(`${name}.ktx2`, await encodeToKTX2(new Uint8Array(1), { imageDecoder, ...options }));
}
