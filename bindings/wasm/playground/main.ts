// Starts the playground, and connects its menu, its buttons and dropped files.

import { element } from '../js/element.js';
import '../js/player.js';
import type { Schema } from './completion.js';
import { filesOfDrop, readAll, relativePath, sceneAmong } from './dropped.js';
import { PREFIX, fromFragment } from './link.js';
import { exportVideo, share } from './output.js';
import { byId, download, notifyFailure } from './page.js';
import { type Example, MAX_TITLE_LENGTH, type Project, fetched, fileName, openExample } from './project.js';
import { ProjectRecord, savedProjects } from './storage.js';
import { Workspace } from './workspace.js';

const UNSAVED_TEXT = 'unsaved';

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
  byId('delete').hidden = !work.some(({ value }) => value === key);
}

function chosenKey(): string | undefined {
  return (history.state as { key?: string } | null)?.key;
}

/** Counts the requests to open something, so that a slow one cannot replace a later one. */
let requestCount = 0;

/** Gives false if the project was not opened after all. */
async function replaceProject(find: () => Promise<[Project, ProjectRecord?]>): Promise<boolean> {
  const request = ++requestCount;
  const found = await find();
  if (request !== requestCount) return false;
  if (workspace.hasUnsavedWork && !confirm('This browser could not keep your changes. Open the other scene anyway?')) return false;
  workspace.open(...found);
  return true;
}

async function open(key: string | undefined): Promise<void> {
  const all = await saved();
  const named = examples.find(({ path }) => path === key);
  const work = named ? undefined : (all.find(({ id }) => id === key) ?? all[0]);
  const example = named ?? examples[0]!;
  if (await replaceProject(async () => (work ? ProjectRecord.restore(work) : [await openExample(example)]))) {
    await choose(work?.id ?? example.path);
  }
}

async function openLink(): Promise<void> {
  if (location.hash.startsWith(PREFIX) && (await replaceProject(async () => [await fromFragment(location.hash)]))) workspace.changed(true);
}

async function take(dropped: Map<string, File>): Promise<void> {
  const files = await readAll(dropped);
  const scene = sceneAmong(files, workspace.project.text);
  if (!scene) return workspace.addFiles(files);
  const [path, text] = scene;
  files.delete(path);
  const fromScene = new Map([...files].map(([name, bytes]) => [relativePath(path, name), bytes]));
  if (await replaceProject(async () => [{ title: path, text, files: fromScene }])) workspace.changed(true);
}

async function deleteProject(): Promise<void> {
  if (!confirm(`Delete "${workspace.project.title}" and its files from this browser? This cannot be undone.`)) return;
  await workspace.delete();
  // The menu must not list it, even if nothing else can be opened.
  await choose('');
  await open(undefined);
}

const titleInput = byId<HTMLInputElement>('title');
titleInput.maxLength = MAX_TITLE_LENGTH;
titleInput.onchange = () => workspace.rename((titleInput.value = titleInput.value.trim() || workspace.project.title));
byId('delete').onclick = () => deleteProject().catch(notifyFailure);
// If it is not opened after all, the menu goes back to what is open.
menu.onchange = () => open(menu.value).catch(notifyFailure).finally(() => (menu.value = chosenKey() ?? ''));
byId('save').onclick = () => download(fileName(workspace.project, 'json'), new Blob([workspace.project.text], { type: 'application/json' }));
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
addEventListener('beforeunload', (event) => workspace.hasUnsavedWork && event.preventDefault());
// The database may not finish a save that a reload interrupts.
addEventListener('pagehide', ({ persisted }) => !persisted && workspace.isSaving && sessionStorage.setItem(UNSAVED_TEXT, workspace.project.text));
addEventListener('hashchange', () => openLink().catch(notifyFailure));

const openLast = () => open(chosenKey()).catch(notifyFailure);
if (location.hash.startsWith(PREFIX)) {
  await openLink().catch((cause: unknown) => openLast().then(() => notifyFailure(cause)));
} else {
  await openLast();
  const unsaved = sessionStorage.getItem(UNSAVED_TEXT);
  sessionStorage.removeItem(UNSAVED_TEXT);
  if (unsaved !== null) workspace.replaceText(unsaved);
}
