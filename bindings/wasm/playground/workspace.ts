// The project that is open. Each change to it is saved, shown and checked.

import type { JSONPath } from 'jsonc-parser';
import { isAbort, messageOf } from '../js/error.js';
import { type CheckReport, RigreelError, checkInWorker } from '../js/index.js';
import type { RigreelPlayer } from '../js/player.js';
import { type Schema, completeFrom } from './completion.js';
import { adviceFor, editToUse } from './dropped.js';
import { Editor } from './editor.js';
import { byId, notify, notifyFailure } from './page.js';
import { showCheckFailure, showFiles, showReport, withdrawFixes } from './panels.js';
import type { Project } from './project.js';
import { ProjectRecord } from './storage.js';

/** The scene loads once typing has paused for this many milliseconds. */
const TYPING_PAUSE = 250;

export class Workspace {
  readonly #editor: Editor;
  readonly #player: RigreelPlayer;
  readonly #onSaved: (id: string) => void;
  #title = '';
  #files = new Map<string, Uint8Array>();
  #record = new ProjectRecord();
  /** The id and the title that it had when the menu last listed it. */
  #listed?: { id: string; title: string };
  /** That of the last text that loaded. */
  #summary: CheckReport['summary'];
  #savesGoingOn = 0;
  #timer?: number;
  /** Stops the check of an earlier text. */
  #checking = new AbortController();

  constructor(player: RigreelPlayer, schema: Schema, onSaved: (id: string) => void) {
    this.#player = player;
    this.#onSaved = onSaved;
    this.#editor = new Editor(byId('editor'), completeFrom(schema, (path) => this.#namesAt(path)), () => this.changed(false));
  }

  get project(): Project {
    return { title: this.#title, text: this.#editor.text, files: this.#files };
  }

  get isSaving(): boolean {
    return this.#savesGoingOn > 0;
  }

  get hasUnsavedWork(): boolean {
    return this.#record.hasFailed;
  }

  open({ title, text, files }: Project, record = new ProjectRecord()): void {
    [this.#title, this.#files, this.#record] = [title, files, record];
    byId<HTMLInputElement>('title').value = title;
    this.#editor.open(text);
    this.#player.currentTime = 0;
    this.#listFiles();
    this.#refreshAfter(0);
  }

  rename(title: string): void {
    this.#title = title;
    this.#startSaving(false);
  }

  /** Removes it from the browser's storage. It stays on the screen until another is opened. */
  delete(): Promise<void> {
    return this.#record.delete();
  }

  replaceText(content: string): void {
    this.#editor.apply([{ offset: 0, length: this.#editor.text.length, content }]);
  }

  addFiles(files: Map<string, Uint8Array>): void {
    const unused = [];
    for (const [path, bytes] of files) {
      this.#files.set(path, bytes);
      const edit = editToUse(path, this.#editor.text);
      if (edit) this.#editor.apply([edit]);
      else if (!this.#editor.text.includes(path)) unused.push(path);
    }
    if (unused.length > 0) notify(unused.length > 3 ? `${unused.length} files are in the list, for the scene to name.` : unused.map(adviceFor).join('\n'));
    this.changed(true);
  }

  changed(isOfFiles: boolean): void {
    this.#startSaving(isOfFiles);
    if (isOfFiles) this.#listFiles();
    this.#refreshAfter(TYPING_PAUSE);
  }

  #startSaving(haveFilesChanged: boolean): void {
    this.#save(haveFilesChanged).catch((cause: unknown) => notify(`This browser did not keep your work, so use Save. ${cause}`));
  }

  async #save(haveFilesChanged: boolean): Promise<void> {
    const [record, project] = [this.#record, this.project];
    this.#savesGoingOn += 1;
    await record.save(project, haveFilesChanged).finally(() => (this.#savesGoingOn -= 1));
    if (record !== this.#record || (record.id === this.#listed?.id && project.title === this.#listed.title)) return;
    this.#listed = { id: record.id, title: project.title };
    this.#onSaved(record.id);
  }

  /** The names of files, clips, bones and actors that may be the value at `path`. */
  #namesAt(path: JSONPath): string[] {
    const [field, all] = [path.at(-1), this.#summary?.actors ?? []];
    const actors = all.filter((_, index) => path[0] !== 'actors' || path[1] === index);
    if (field === 'model') return [...this.#files.keys(), 'builtin:humanoid'];
    if (field === 'texture' || field === 'file') return [...this.#files.keys()];
    if (field === 'animation' || field === 'clip' || field === 'do') return actors.flatMap((actor) => actor.clips);
    if (field === 'bone') return actors.flatMap((actor) => actor.bones);
    return field === 'who' ? all.map((actor) => actor.name) : [];
  }

  #listFiles(): void {
    const remove = (name: string) => this.#files.delete(name) && this.changed(true);
    showFiles(this.#files, (name) => this.#editor.insert(JSON.stringify(name)), remove);
  }

  #refreshAfter(milliseconds: number): void {
    withdrawFixes();
    clearTimeout(this.#timer);
    this.#checking.abort();
    const { signal } = (this.#checking = new AbortController());
    this.#timer = setTimeout(() => this.#refresh(signal).catch(notifyFailure), milliseconds);
  }

  async #refresh(signal: AbortSignal): Promise<void> {
    const { text, files } = this.project;
    const status = byId('status');
    const [shown] = await Promise.allSettled([this.#show(text, files, status), this.#check(false, signal)]);
    // Looking through the film for faults takes longer, so its findings come second.
    if (shown.status === 'fulfilled' && !signal.aborted) await this.#check(true, signal);
  }

  async #show(text: string, files: Project['files'], status: HTMLElement): Promise<void> {
    Object.assign(status, { className: '', textContent: 'Loading…' });
    try {
      const { frameCount, fps, size, resolution } = await this.#player.load(text, { files });
      status.textContent = `${frameCount} frames at ${+fps.toFixed(2)} fps, drawn at ${resolution.join('×')} for ${size.join('×')}`;
    } catch (cause) {
      if (isAbort(cause)) throw cause;
      const reason = cause instanceof RigreelError && cause.kind === 'scene' ? 'The scene has errors.' : String(cause);
      Object.assign(status, { className: 'stale', textContent: `${reason}${this.#player.info ? ' This is the last picture that worked.' : ''}` });
      throw cause;
    }
  }

  async #check(watch: boolean, signal: AbortSignal): Promise<void> {
    const { text, files } = this.project;
    const report = await checkInWorker(text, { files, watch, signal }).catch((cause: unknown) => {
      if (!isAbort(cause)) showCheckFailure(messageOf(cause));
      throw cause;
    });
    signal.throwIfAborted();
    this.#summary = report.summary ?? this.#summary;
    this.#editor.mark(report.diagnostics);
    showReport(report, {
      show: (diagnostic) => {
        if (diagnostic.from !== undefined) this.#player.currentTime = diagnostic.from;
        this.#editor.goTo(diagnostic);
      },
      fix: (diagnostic) => this.#editor.fix(diagnostic),
    });
  }
}
