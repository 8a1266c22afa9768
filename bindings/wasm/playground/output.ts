// The ways in which a scene leaves the page: as a video, or as a link.

import { type VideoFormat, WorkerScene } from '../js/index.js';
import { toFragment } from './link.js';
import { byId, download, notify, notifyFailure, sizeText } from './page.js';
import type { Project } from './project.js';

const MEDIA_TYPES = { mp4: 'video/mp4', gif: 'image/gif' };
/** Some chat programs and mail programs cut a longer link. */
const SAFE_LINK_LENGTH = 4000;

export async function exportVideo({ text, files }: Project, format: VideoFormat): Promise<void> {
  const dialog = byId<HTMLDialogElement>('export-dialog');
  const progress = dialog.querySelector('progress')!;
  const work = new AbortController();
  byId('export-title').textContent = `Exporting scene.${format}`;
  byId('cancel-export').onclick = dialog.oncancel = () => work.abort();
  progress.removeAttribute('value');
  dialog.showModal();
  try {
    const scene = await WorkerScene.load(text, { files, signal: work.signal });
    const { bytes, frames, size, notes } = await scene.encode(format, { onProgress: (done) => (progress.value = done) });
    download(`scene.${format}`, new Blob([bytes], { type: MEDIA_TYPES[format] }));
    const summary = `Exported ${frames} frames of ${size.join('×')}, in ${sizeText(bytes.length)}.`;
    notify([summary, ...notes.map((note) => `Note: ${note}.`)].join('\n'));
  } finally {
    work.abort();
    dialog.close();
  }
}

export async function share(project: Project): Promise<void> {
  const whole = await toFragment(project);
  const fragment = whole ?? (await toFragment({ ...project, files: new Map() }));
  if (fragment === undefined) throw new Error('This scene is too large for a link. Use Save, and send the file.');
  const [dialog, field] = [byId<HTMLDialogElement>('share-dialog'), byId<HTMLInputElement>('share-link')];
  field.value = new URL(fragment, location.href).href;
  byId('share-text').textContent = [
    whole ? `The link itself holds the scene${project.files.size ? ' and its files' : ''}.` : 'The files are too large for a link, so it holds only the text. Send the files with it.',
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
