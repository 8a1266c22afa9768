// Starts the playground, and connects its menu, its buttons and dropped files.

import '../js/player.js';
import type { Schema } from './completion.js';
import { filesOfDrop, readAll, sceneAmong } from './dropped.js';
import { PREFIX, fromFragment } from './link.js';
import { exportVideo, share } from './output.js';
import { byId, download, element, notifyFailure } from './page.js';
import { type Example, SCENE_NAME, fetched, openExample } from './project.js';
import { restore, savedProjects } from './storage.js';
import { Workspace } from './workspace.js';

const [schema, examples] = (await Promise.all(
  ['schema.json', 'examples.json'].map(async (name) => (await fetched(name)).json()),
)) as [Schema, Example[]];
const player = document.querySelector('rigreel-player')!;
const menu = byId<HTMLSelectElement>('open');
const workspace = new Workspace(player, schema, (id) => void choose(id));

/** A browser may refuse its storage, and the page must still work. */
const saved = () => savedProjects().catch(() => []);

/** Notes what is open, so that a reload opens it again, and lists it in the menu. `key` is an example's path or a saved id. */
async function choose(key: string): Promise<void> {
  history.replaceState({ key }, '', location.pathname + location.search);
  const date = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' });
  const work = (await saved()).map(({ id, title, changed }) => new Option(`${title}, ${date.format(changed)}`, id));
  menu.replaceChildren(
    element('optgroup', { label: 'Examples' }, ...examples.map(({ title, path }) => new Option(title, path))),
    element('optgroup', { label: 'Your work', hidden: work.length === 0 }, ...work),
  );
  menu.value = key;
}

async function open(key: string | undefined): Promise<void> {
  const all = await saved();
  const example = examples.find(({ path }) => path === key);
  const work = all.find(({ id }) => id === key) ?? all[0];
  if (work && !example) {
    workspace.open(await restore(work), work.id);
    await choose(work.id);
  } else {
    workspace.open(await openExample(example ?? examples[0]!));
    await choose((example ?? examples[0]!).path);
  }
}

async function openLink(): Promise<void> {
  if (!location.hash.startsWith(PREFIX)) return;
  workspace.open(await fromFragment(location.hash));
  workspace.changed(true);
}

async function take(dropped: Map<string, File>): Promise<void> {
  const files = await readAll(dropped);
  const scene = sceneAmong(files, workspace.project.text);
  if (!scene) return workspace.addFiles(files);
  const [path, text] = scene;
  files.delete(path);
  // The scene names its files from its own folder.
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const fromScene = (name: string) => (name.startsWith(folder) ? name.slice(folder.length) : `../${name}`);
  workspace.open({ title: path, text, files: new Map([...files].map(([name, bytes]) => [fromScene(name), bytes])) });
  workspace.changed(true);
}

menu.onchange = () => open(menu.value).catch(notifyFailure);
byId('save').onclick = () => download(SCENE_NAME, new Blob([workspace.project.text], { type: 'application/json' }));
byId('share').onclick = () => share(workspace.project).catch(notifyFailure);
for (const format of ['mp4', 'gif'] as const) {
  byId(`export-${format}`).onclick = () => {
    player.pause();
    exportVideo(workspace.project, format).catch(notifyFailure);
  };
}

const fileInput = byId<HTMLInputElement>('file-input');
byId('add-files').onclick = () => fileInput.click();
fileInput.onchange = () => {
  take(new Map([...fileInput.files!].map((file) => [file.name, file]))).catch(notifyFailure);
  // The same file may be chosen again, after it has changed.
  fileInput.value = '';
};
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    if (type === 'drop') filesOfDrop(event.dataTransfer).then(take).catch(notifyFailure);
  });
}
addEventListener('hashchange', () => openLink().catch(notifyFailure));

const openLast = () => open((history.state as { key?: string } | null)?.key).catch(notifyFailure);
if (location.hash.startsWith(PREFIX)) {
  await openLink().catch((cause: unknown) => openLast().then(() => notifyFailure(cause)));
} else {
  await openLast();
}
