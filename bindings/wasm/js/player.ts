// <rigreel-player>, which plays a scene much as <video> plays a film. Importing this file defines the element.

import { isAbort, messageOf, usage } from './error.js';
import { fetchBytes } from './fetch.js';
import { compiledModules } from './module.js';
import { PlayerView } from './player-view.js';
import { Speaker } from './speaker.js';
import type { EncodeOptions, LoadOptions, SceneInfo, SceneSource, Video, VideoFormat } from './types.js';
import { type Stoppable, WorkerScene } from './worker-scene.js';

const SWITCHES = ['controls', 'autoplay', 'loop', 'muted'];

/** Its attributes are `src`, `files`, `controls`, `autoplay`, `loop` and `muted`. Its events are `load`, `error`, `timeupdate` and `ended`. */
export class RigreelPlayer extends HTMLElement {
  static readonly observedAttributes = ['src', 'files', 'muted'];

  declare controls: boolean;
  declare autoplay: boolean;
  declare loop: boolean;
  declare muted: boolean;

  readonly #view = new PlayerView(this.attachShadow({ mode: 'open' }));
  readonly #speaker = new Speaker();
  #scene?: WorkerScene;
  /** The load that is going on. */
  #loading?: AbortController;
  /** What the scene was loaded from. It is loaded again for `encode`, and when the element comes back into a page. */
  #loaded?: [SceneSource, LoadOptions];
  #time = 0;
  /** The page's clock at the film's time 0, in seconds. It is undefined while the film is paused. */
  #origin?: number;
  #animation = 0;
  /** What is on the canvas. */
  #shown?: { scene: WorkerScene; frame: number };
  #isDrawing = false;
  #isFetchDue = false;

  constructor() {
    super();
    const { canvas, playButton, muteButton, timeline } = this.#view;
    playButton.onclick = () => (this.paused ? this.play() : this.pause());
    canvas.onclick = () => this.hasAttribute('controls') && playButton.click();
    muteButton.onclick = () => {
      this.toggleAttribute('muted');
      this.#speaker.allow();
    };
    timeline.oninput = () => (this.currentTime = timeline.valueAsNumber / (this.info?.fps ?? 1));
  }

  /** The facts of the scene that is shown. */
  get info(): SceneInfo | undefined {
    return this.#scene?.info;
  }

  get src(): string {
    return this.getAttribute('src') ?? '';
  }

  set src(url: string) {
    this.setAttribute('src', url);
  }

  get files(): string {
    return this.getAttribute('files') ?? '';
  }

  set files(urls: string) {
    this.setAttribute('files', urls);
  }

  static {
    for (const name of SWITCHES) {
      Object.defineProperty(this.prototype, name, {
        get(this: HTMLElement) {
          return this.hasAttribute(name);
        },
        set(this: HTMLElement, isOn: unknown) {
          this.toggleAttribute(name, Boolean(isOn));
        },
      });
    }
  }

  get paused(): boolean {
    return this.#origin === undefined;
  }

  /** In seconds. */
  get currentTime(): number {
    return this.#time;
  }

  set currentTime(t: number) {
    if (!Number.isFinite(t)) throw new TypeError(`the time must be a number of seconds, not ${t}`);
    this.#time = Math.min(Math.max(t, 0), this.info?.duration ?? Infinity);
    if (!this.paused) this.#origin = performance.now() / 1000 - this.#time;
    this.#update();
  }

  /**
   * Shows another scene, at the same time in the film. If that scene has mistakes, it rejects with a `RigreelError`, and the
   * old scene stays. A later load makes it reject with an `AbortError`.
   */
  load(source: SceneSource, options: LoadOptions = {}): Promise<SceneInfo> {
    return this.#load(async () => [source, options], false);
  }

  /** Encodes the film that is shown. It uses another worker, so the film can go on playing. */
  async encode(format: VideoFormat, { signal, ...options }: EncodeOptions & Stoppable = {}): Promise<Video> {
    if (!this.#loaded) throw usage('the player has no scene');
    const [source, loadOptions] = this.#loaded;
    const scene = await WorkerScene.load(source, { ...loadOptions, signal });
    return scene.encode(format, options).finally(() => scene.close());
  }

  play(): void {
    if (!this.info || !this.paused) return;
    this.#allowSound();
    if (this.#frame() === this.info.frameCount - 1) this.#time = 0;
    this.#origin = performance.now() / 1000 - this.#time;
    this.#advance();
  }

  pause(): void {
    this.#origin = undefined;
    cancelAnimationFrame(this.#animation);
    this.#speaker.stop();
    this.#update();
  }

  connectedCallback(): void {
    if (this.#loading?.signal.aborted === false) return;
    if (this.#loaded) this.load(...this.#loaded).catch((cause: unknown) => this.#report(cause));
    else this.#fetchSoon();
  }

  disconnectedCallback(): void {
    this.#unload();
  }

  #unload(): void {
    this.#loading?.abort();
    this.#scene?.close();
    this.#scene = undefined;
    this.#speaker.close();
    this.pause();
  }

  attributeChangedCallback(name: string): void {
    if (name === 'muted') {
      this.#speaker.stop();
      this.#update();
    } else {
      this.#loaded = undefined;
      this.#loading?.abort();
      if (name === 'src' && !this.hasAttribute('src')) this.#unload();
      this.#fetchSoon();
    }
  }

  /** `src` and `files` are often set together, and then cause one load. */
  #fetchSoon(): void {
    if (this.#isFetchDue) return;
    this.#isFetchDue = true;
    queueMicrotask(() => {
      this.#isFetchDue = false;
      const src = this.getAttribute('src');
      if (src === null || !this.isConnected) return;
      this.#load((signal) => this.#fetch(new URL(src, document.baseURI), signal), true).catch((cause: unknown) => this.#report(cause));
    });
  }

  /** Only the page says what is fetched, and never the scene. */
  async #fetch(url: URL, signal: AbortSignal): Promise<[SceneSource, LoadOptions]> {
    const names = this.files.match(/\S+/g) ?? [];
    const file = async (name: string) => [decodeURIComponent(name), await fetchBytes(new URL(name, url), signal)] as const;
    const [source, files] = await Promise.all([fetchBytes(url, signal), Promise.all(names.map(file))]);
    const name = /^https?:$/.test(url.protocol) ? decodeURIComponent(url.pathname.split('/').at(-1)!) : '';
    return [source, { name: name || undefined, files: new Map(files) }];
  }

  /** A new film starts from its beginning. */
  async #load(find: (signal: AbortSignal) => Promise<[SceneSource, LoadOptions]>, isNewFilm: boolean): Promise<SceneInfo> {
    this.#loading?.abort();
    const loading = (this.#loading = new AbortController());
    const { signal } = loading;
    let scene: WorkerScene;
    this.#view.showLoading(!this.#scene);
    try {
      // The module downloads while the scene's files do.
      const [[source, options]] = await Promise.all([find(signal), compiledModules()]);
      scene = await WorkerScene.load(source, { ...options, signal });
      signal.throwIfAborted();
      this.#loaded = [source, options];
    } finally {
      if (this.#loading === loading) {
        this.#loading = undefined;
        this.#view.showLoading(false);
      }
    }
    const mayAutoplay = isNewFilm || this.#scene === undefined;
    this.#speaker.stop();
    this.#scene?.close();
    this.#scene = scene;
    if (isNewFilm) {
      this.#time = 0;
      this.pause();
    }
    if (!this.paused) this.#allowSound();
    this.#view.showError('');
    this.currentTime = this.#time;
    if (mayAutoplay && this.hasAttribute('autoplay')) this.play();
    this.dispatchEvent(new Event('load'));
    return scene.info;
  }

  #allowSound(): void {
    if (this.info?.hasSound && navigator.userActivation?.hasBeenActive !== false) this.#speaker.allow();
  }

  #report(cause: unknown): void {
    if (isAbort(cause)) return;
    const message = messageOf(cause);
    this.pause();
    this.#view.showError(message);
    this.dispatchEvent(new ErrorEvent('error', { message, error: cause }));
  }

  #frame(): number {
    // A frame's own time must not round down to the frame before.
    return this.info ? Math.min(Math.floor(this.#time * this.info.fps + 1e-6), this.info.frameCount - 1) : 0;
  }

  #advance(): void {
    const scene = this.#scene;
    if (!scene || this.#origin === undefined) return;
    const t = performance.now() / 1000 - this.#origin;
    const { duration } = scene.info;
    if (t >= duration && !this.hasAttribute('loop')) {
      this.#time = duration;
      this.pause();
      this.dispatchEvent(new Event('ended'));
      return;
    }
    this.#time = duration > 0 ? t % duration : 0;
    if (!this.hasAttribute('muted')) this.#speaker.follow(scene, this.#time).catch((cause: unknown) => this.#report(cause));
    this.#animation = requestAnimationFrame(() => this.#advance());
    this.#update();
  }

  #update(): void {
    this.#view.showState(this.info, this.#frame(), this.paused, this.hasAttribute('muted'));
    void this.#draw();
  }

  /** One frame is asked for at a time, so a slow scene skips frames and keeps time. */
  async #draw(): Promise<void> {
    const [scene, frame] = [this.#scene, this.#frame()];
    if (!scene || this.#isDrawing || (this.#shown?.scene === scene && this.#shown.frame === frame)) return;
    this.#isDrawing = true;
    this.#shown = { scene, frame };
    try {
      this.#view.showFrame(await scene.frame(frame / scene.info.fps));
      this.dispatchEvent(new Event('timeupdate'));
    } catch (cause) {
      this.#report(cause);
    }
    this.#isDrawing = false;
    return this.#draw();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'rigreel-player': RigreelPlayer;
  }
}

if (!customElements.get('rigreel-player')) customElements.define('rigreel-player', RigreelPlayer);
