// The ways in which a scene leaves the page: as a video, or as a link.

import { type VideoFormat, WorkerScene, checkInWorker } from '../js/index.js';
import { toFragment } from './link.js';
import { byId, download, notify, notifyFailure, sizeText } from './page.js';
import { type Project, fileName } from './project.js';

const MEDIA_TYPES = { mp4: 'video/mp4', gif: 'image/gif' };
/** Some chat programs and mail programs cut a longer link. */
const SAFE_LINK_LENGTH = 4000;

export async function exportVideo(project: Project, format: VideoFormat): Promise<void> {
  const name = fileName(project, format);
  const dialog = byId<HTMLDialogElement>('export-dialog');
  const progress = dialog.querySelector('progress')!;
  const work = new AbortController();
  byId('export-title').textContent = `Exporting ${name}`;
  byId('cancel-export').onclick = dialog.oncancel = () => work.abort();
  progress.removeAttribute('value');
  dialog.showModal();
  try {
    const scene = await WorkerScene.load(project.text, { files: project.files, signal: work.signal });
    const { bytes, frames, size, notes } = await scene.encode(format, { onProgress: (done) => (progress.value = done) });
    download(name, new Blob([bytes], { type: MEDIA_TYPES[format] }));
    const summary = `Exported ${frames} frames of ${size.join('×')}, in ${sizeText(bytes.length)}.`;
    notify([summary, ...notes.map((note) => `Note: ${note}.`)].join('\n'));
  } finally {
    work.abort();
    dialog.close();
  }
}

/** The same text for all the ways in which one path may be written. */
function plainPath(path: string): string {
  const steps: string[] = [];
  for (const step of path.normalize().toLowerCase().split(/[\\/]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}

/** A dropped folder may hold private files. A scene that does not load keeps only those that its text names. */
async function withOnlyUsedFiles({ title, text, files }: Project): Promise<Project> {
  const read = (await checkInWorker(text, { files, watch: false })).summary?.files.map(plainPath);
  return { title, text, files: new Map([...files].filter(([name]) => read?.includes(plainPath(name)) ?? text.includes(name))) };
}

export async function share(opened: Project): Promise<void> {
  const project = await withOnlyUsedFiles(opened);
  const whole = await toFragment(project);
  const fragment = whole ?? (await toFragment({ ...project, files: new Map() }));
  if (fragment === undefined) throw new Error('This scene is too large for a link. Use Save, and send the file.');
  const [dialog, field] = [byId<HTMLDialogElement>('share-dialog'), byId<HTMLInputElement>('share-link')];
  field.value = new URL(fragment, location.href).href;
  byId('share-text').textContent = [
    whole ? `The link itself holds the scene${project.files.size ? `, and ${project.files.size} of its files` : ''}.` : 'The files are too large for a link, so it holds only the text. Send the files with it.',
    'Nothing is uploaded.',
    field.value.length > SAFE_LINK_LENGTH ? `It is ${sizeText(field.value.length)} long, so some chat programs may cut it.` : '',
  ].join(' ');
  byId('close-share').onclick = () => dialog.close();
  byId('copy-link').onclick = () => copy(field.value, dialog).catch(notifyFailure);
  dialog.showModal();
  field.select();
}

async function copy(link: string, dialog: HTMLDialogElement): Promise<void> {
  await navigator.clipboard.writeText(link);
  dialog.close();
  notify('The link has been copied.');
}
