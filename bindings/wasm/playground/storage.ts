// Keeps the user's work in the browser. Each project that has been changed has its own record, so that opening an example or a
// link, or working in a second tab, replaces nothing.

import { get, set, setMany, update } from 'idb-keyval';
import type { Project } from './project.js';

const INDEX = 'projects';

export interface Saved {
  id: string;
  title: string;
  /** In milliseconds since 1970. */
  changed: number;
}

/** The latest is first. */
export async function savedProjects(): Promise<Saved[]> {
  return (await get<Saved[]>(INDEX)) ?? [];
}

/** The files are much larger than the text, and change less often. */
export async function save(id: string, { title, text, files }: Project, withFiles: boolean): Promise<void> {
  await Promise.all([
    withFiles ? setMany([[`${id}/text`, text], [`${id}/files`, files]]) : set(`${id}/text`, text),
    update<Saved[]>(INDEX, (all = []) => [{ id, title, changed: Date.now() }, ...all.filter((other) => other.id !== id)]),
  ]);
}

export async function restore({ id, title }: Saved): Promise<Project> {
  return { title, text: (await get<string>(`${id}/text`)) ?? '', files: (await get<Project['files']>(`${id}/files`)) ?? new Map() };
}
