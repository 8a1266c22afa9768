// The project that is open. Each change to it is saved, shown and checked.

import { RigreelError, checkInWorker } from '../js/index.js';
import type { RigreelPlayer } from '../js/player.js';
import type { Schema } from './completion.js';
import { editToUse } from './dropped.js';
import { Editor } from './editor.js';
import { byId, isAbort, notify, notifyFailure } from './page.js';
import { showFiles, showReport, withdrawFixes } from './panels.js';
import type { Project } from './project.js';
import { save } from './storage.js';

/** The scene loads once typing has paused for this many milliseconds. */
const TYPING_PAUSE = 250;

export class Workspace {
  readonly #editor: Editor;
  readonly #player: RigreelPlayer;
  readonly #onSaved: (id: string) => void;
  #title = '';
  #files = new Map<string, Uint8Array>();
  /** That of its record. It gets one at its first change. */
  #id?: string;
  #timer?: number;
  /** Stops the check of an earlier text. */
  #checking = new AbortController();

  constructor(player: RigreelPlayer, schema: Schema, onSaved: (id: string) => void) {
    this.#player = player;
    this.#onSaved = onSaved;
    this.#editor = new Editor(byId('editor'), schema, () => this.changed(false));
  }

  get project(): Project {
    return { title: this.#title, text: this.#editor.text, files: this.#files };
  }

  open({ title, text, files }: Project, id?: string): void {
    [this.#title, this.#files, this.#id] = [title, files, id];
    this.#editor.open(text);
    this.#player.currentTime = 0;
    this.#listFiles();
    this.#refreshAfter(0);
  }

  addFiles(files: Map<string, Uint8Array>): void {
    const unused = [];
    for (const [path, bytes] of files) {
      this.#files.set(path, bytes);
      const edit = editToUse(path, this.#editor.text);
      if (edit) this.#editor.apply([edit]);
      else if (!this.#editor.text.includes(path)) unused.push(path);
    }
    if (unused.length > 0) notify('The files are in the list. Click one to put its name at the cursor, for example after "texture":');
    this.changed(true);
  }

  changed(isOfFiles: boolean): void {
    const withFiles = isOfFiles || this.#id === undefined;
    const id = (this.#id ??= `${Date.now()}-${Math.random()}`);
    save(id, this.project, withFiles).catch((cause: unknown) => notify(`This browser did not keep your work, so use Save. ${cause}`));
    if (withFiles) {
      this.#onSaved(id);
      this.#listFiles();
    }
    this.#refreshAfter(TYPING_PAUSE);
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
    const report = await checkInWorker(text, { files, watch, signal });
    signal.throwIfAborted();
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
