// Keeps the user's work in the browser. Each project that has been changed has its own record, so that opening an example or a
// link replaces nothing.

import { delMany, get, getMany, set, update } from 'idb-keyval';
import type { Project } from './project.js';

const INDEX = 'projects';

export interface Saved {
  id: string;
  title: string;
  /** In milliseconds since 1970. */
  changed: number;
}

interface Revision {
  text: string;
  /** It is different for each save. */
  stamp: string;
}

function unique(): string {
  return `${Date.now()}-${Math.random()}`;
}

/** The latest is first. */
export async function savedProjects(): Promise<Saved[]> {
  return (await get<Saved[]>(INDEX)) ?? [];
}

/** One tab's hold on a saved project. */
export class ProjectRecord {
  id = unique();
  /** Whether the last save failed. */
  hasFailed = false;
  /** That of the revision which this tab last read or wrote. */
  #stamp?: string;
  /** The files are much larger than the text, so they are written only when they have changed. */
  #areFilesDue = true;
  #lastSave: Promise<unknown> = Promise.resolve();

  static async restore({ id, title }: Saved): Promise<[Project, ProjectRecord]> {
    const [{ text, stamp }, files] = (await getMany([`${id}/text`, `${id}/files`])) as [Revision, Project['files']];
    const record = new ProjectRecord();
    [record.id, record.#stamp, record.#areFilesDue] = [id, stamp, false];
    return [{ title, text, files }, record];
  }

  /** Saves happen in the order in which they were asked for. */
  save(project: Project, haveFilesChanged: boolean): Promise<void> {
    const saved = this.#lastSave.then(() => this.#write(project, haveFilesChanged));
    this.#lastSave = saved.then(() => (this.hasFailed = false), () => (this.hasFailed = true));
    return saved;
  }

  /** A tab that has it open too goes on with a copy, if it changes anything. */
  async delete(): Promise<void> {
    await this.#lastSave;
    const stored = await get<Revision>(`${this.id}/text`);
    if (stored && stored.stamp !== this.#stamp) {
      throw new Error('Another tab has changed this scene, so it was not deleted. Reload the page to see the change.');
    }
    await update<Saved[]>(INDEX, (all = []) => all.filter(({ id }) => id !== this.id));
    await delMany([`${this.id}/text`, `${this.id}/files`]);
    this.hasFailed = false;
  }

  async #write(project: Project, haveFilesChanged: boolean): Promise<void> {
    this.#areFilesDue ||= haveFilesChanged;
    const revision = { text: project.text, stamp: unique() };
    let isOutdated = false;
    await update<Revision | undefined>(`${this.id}/text`, (stored) => {
      isOutdated = stored?.stamp !== this.#stamp;
      return isOutdated ? stored : revision;
    });
    if (isOutdated) {
      // Another tab has changed it, so this tab goes on with a copy.
      [this.id, this.#stamp] = [unique(), undefined];
      return this.#write(project, true);
    }
    this.#stamp = revision.stamp;
    if (this.#areFilesDue) await set(`${this.id}/files`, project.files);
    this.#areFilesDue = false;
    const entry = { id: this.id, title: project.title, changed: Date.now() };
    await update<Saved[]>(INDEX, (all = []) => [entry, ...all.filter(({ id }) => id !== entry.id)]);
  }
}
