// Reads dropped files, and says what each adds to the scene.

import { type Edit, type Node, type ParseError, findNodeAtLocation, parse, parseTree } from 'jsonc-parser';

/** rigreel's limit on one file. */
const MAX_FILE_BYTES = 512 << 20;
const MODEL = /\.(glb|gltf|vrm|obj|vox|bbmodel)$/i;
const SOUND = /\.(wav|ogg|opus|flac|mp3)$/i;
const MOTION = /\.(bvh|vrma)$/i;
const IMAGE = /\.(png|jpe?g|gif|bmp|tga|webp|ktx2)$/i;
/** Only a scene has any of these. */
const SCENE_FIELDS = ['actors', 'props', 'script', 'set'];

/** Each file by its path, with those within a dropped folder. It must be called while the drop's event lasts. */
export async function filesOfDrop(drop: DataTransfer): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  const add = async (entry: FileSystemEntry, path: string) => {
    if (entry.isFile) return void files.set(path, await new Promise((found, failed) => (entry as FileSystemFileEntry).file(found, failed)));
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((found, failed) => reader.readEntries(found, failed));
      if (batch.length === 0) return;
      for (const inner of batch) if (!inner.name.startsWith('.')) await add(inner, `${path}/${inner.name}`);
    }
  };
  const items = [...drop.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  for (const [entry, file] of items) {
    if (entry?.isDirectory) await add(entry, entry.name);
    else if (file) files.set(file.name, file);
  }
  return files;
}

export async function readAll(files: Map<string, File>): Promise<Map<string, Uint8Array>> {
  if ([...files.values()].reduce((sum, file) => sum + file.size, 0) > MAX_FILE_BYTES) {
    throw new Error('These files are over the limit of 512 MiB.');
  }
  return new Map(await Promise.all([...files].map(async ([name, file]) => [name, new Uint8Array(await file.arrayBuffer())] as const)));
}

/** The path and text of the outermost scene among the files, if there is one that the open scene does not name. */
export function sceneAmong(files: Map<string, Uint8Array>, openText: string): [string, string] | undefined {
  const depth = (path: string) => path.split('/').length - (/(^|\/)scene\.json$/.test(path) ? 0.5 : 0);
  for (const path of [...files.keys()].filter((name) => /\.jsonc?$/i.test(name)).sort((a, b) => depth(a) - depth(b))) {
    const text = new TextDecoder().decode(files.get(path));
    const fields = Object.keys(parse(text) ?? {});
    if (SCENE_FIELDS.some((field) => fields.includes(field)) && !isNamed(path, openText)) return [path, text];
  }
  return undefined;
}

/** What the file at `from` would call the one at `to`. */
export function relativePath(from: string, to: string): string {
  const [folders, steps] = [from.split('/').slice(0, -1), to.split('/')];
  while (folders.length > 0 && folders[0] === steps[0]) {
    folders.shift();
    steps.shift();
  }
  return [...folders.fill('..'), ...steps].join('/');
}

function isNamed(path: string, text: string): boolean {
  return text.includes(JSON.stringify(path).slice(0, -1));
}

/** The edit that makes a model an actor, or plays a sound. There is none for another file, a file that the scene names already,
 * or a text that is not whole. */
export function editToUse(path: string, text: string): Edit | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (errors.length > 0 || root?.type !== 'object' || isNamed(path, text)) return undefined;
  const name = JSON.stringify(path);
  // Each stands beside the one before.
  const x = 1.5 * (findNodeAtLocation(root, ['actors'])?.children?.length ?? 0);
  if (MODEL.test(path)) return append(root, 'actors', `{"model": ${name}, "height": 1.8, "position": [${x}, 0, 0]}`);
  return SOUND.test(path) ? append(root, 'audio', `{"file": ${name}}`) : undefined;
}

/** What the user can do with a file that was not put into the scene. */
export function adviceFor(path: string): string {
  if (/\.fbx$/i.test(path)) return `${path}: FBX cannot be read in a browser. Convert it to GLB with \`rigreel export FILE.fbx --clips all\`, or with Blender.`;
  if (/\.(bin|mtl)$/i.test(path)) return `${path} is there for the model that needs it.`;
  const field = MODEL.test(path) ? 'model' : SOUND.test(path) ? 'file' : MOTION.test(path) ? 'animation' : IMAGE.test(path) ? 'texture' : undefined;
  return `${path} is in the list. Click it to put its name at the cursor${field ? `, after "${field}":` : '.'}`;
}

/** Adds an item after the last of a list, and leaves the layout of the others as it is. */
function append(root: Node, field: string, item: string): Edit | undefined {
  const list = findNodeAtLocation(root, [field]);
  if (list && list.type !== 'array') return undefined;
  const [owner, added, indent] = list ? [list, item, '    '] : [root, `"${field}": [${item}]`, '  '];
  const last = owner.children?.at(-1);
  return last
    ? { offset: last.offset + last.length, length: 0, content: `,\n${indent}${added}` }
    : { offset: owner.offset + 1, length: 0, content: added };
}
