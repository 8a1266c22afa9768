// The picture and the controls inside a <rigreel-player>.

import { element } from './element.js';
import type { Frame, SceneInfo } from './types.js';

const STYLE = `
:host { position: relative; display: inline-flex; flex-direction: column; max-width: 100%; background: #000; color: #eee; font: 13px system-ui, sans-serif; }
:host([hidden]), :host(:not([controls])) .controls, [hidden] { display: none !important; }
canvas { flex: 1 1 auto; min-height: 0; width: 100%; object-fit: contain; image-rendering: pixelated; }
p { position: absolute; inset: 0; display: grid; place-items: center; margin: 0; color: #999; pointer-events: none; }
pre { margin: 0; padding: 12px; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere; color: #ff9a8a; }
.controls { display: flex; align-items: center; gap: 6px; padding: 4px 6px; background: var(--rigreel-controls, #16161a); }
button { display: grid; place-items: center; width: 36px; height: 36px; border: 0; border-radius: 6px; background: none; color: inherit; cursor: pointer; }
button:enabled:hover { background: #fff2; }
button:disabled { opacity: 0.4; cursor: default; }
svg { width: 20px; height: 20px; fill: currentColor; }
input { flex: 1; min-width: 0; height: 36px; margin: 0; accent-color: var(--rigreel-accent, #ffb454); }
span { padding: 0 4px; font-variant-numeric: tabular-nums; white-space: nowrap; }
`;

const SVG = 'http://www.w3.org/2000/svg';
/** Outlines on a grid of 20. */
const ICONS = {
  Play: 'M5 3l12 7-12 7z',
  Pause: 'M4 3h4v14H4zM12 3h4v14h-4z',
  Mute: 'M2 7h3l5-4v14l-5-4H2zM12 7h2v6h-2zM16 4h2v12h-2z',
  Unmute: 'M2 7h3l5-4v14l-5-4H2zM12 9h7v2h-7z',
};

function setIcon(button: HTMLButtonElement, name: keyof typeof ICONS): void {
  if (button.title === name) return;
  const svg = document.createElementNS(SVG, 'svg');
  const path = document.createElementNS(SVG, 'path');
  svg.setAttribute('viewBox', '0 0 20 20');
  path.setAttribute('d', ICONS[name]);
  svg.append(path);
  button.replaceChildren(svg);
  button.title = button.ariaLabel = name;
}

export class PlayerView {
  readonly canvas = element('canvas', { width: 640, height: 480, role: 'img', ariaLabel: 'The film' });
  readonly playButton = element('button');
  readonly muteButton = element('button', { hidden: true });
  readonly timeline = element('input', { type: 'range', min: '0', max: '0', ariaLabel: 'Timeline' });
  readonly #clock = element('span');
  readonly #loading = element('p', { hidden: true, role: 'status' }, 'Loading…');
  readonly #error = element('pre', { hidden: true });

  constructor(root: ShadowRoot) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    const controls = element('div', { className: 'controls' });
    controls.append(this.playButton, this.timeline, this.#clock, this.muteButton);
    root.append(this.canvas, this.#loading, this.#error, controls);
    this.showState(undefined, 0, true, false);
  }

  showFrame({ width, height, data }: Frame): void {
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.canvas.getContext('2d')!.putImageData(new ImageData(data, width, height), 0, 0);
  }

  showState(info: SceneInfo | undefined, frame: number, isPaused: boolean, isMuted: boolean): void {
    setIcon(this.playButton, isPaused ? 'Play' : 'Pause');
    setIcon(this.muteButton, isMuted ? 'Unmute' : 'Mute');
    this.playButton.disabled = this.timeline.disabled = !info;
    if (!info) return;
    this.muteButton.hidden = !info.hasSound;
    this.timeline.max = String(info.frameCount - 1);
    this.timeline.valueAsNumber = frame;
    this.timeline.ariaValueText = this.#clock.textContent = `${(frame / info.fps).toFixed(2)} / ${info.duration.toFixed(2)} s`;
  }

  showLoading(isLoading: boolean): void {
    this.#loading.hidden = !isLoading;
  }

  showError(message: string): void {
    this.#error.textContent = message;
    this.#error.hidden = message === '';
  }
}
