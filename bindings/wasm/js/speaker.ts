// Plays a scene's sound, which is mixed a little ahead of the playhead.

import { SAMPLE_RATE } from './scene.js';
import type { WorkerScene } from './worker-scene.js';

/** The sound is mixed in stretches of this many seconds, and this far ahead. */
const STRETCH = 1;
/** A sound that has drifted further from the picture, in seconds, starts again. */
const MAX_DRIFT = 0.1;

interface Run {
  scene: WorkerScene;
  output: GainNode;
  /** The context's time at the film's time 0. */
  origin: number;
  /** The film's time up to which sound has been asked for. */
  mixedUntil: number;
}

export class Speaker {
  #context?: AudioContext;
  #run?: Run;

  /** A browser allows sound only after this has been called for a click or a key. */
  allow(): void {
    this.#context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    void this.#context.resume();
  }

  /** Call it for each frame that is shown while the film plays. It rejects if a sound's file is damaged. */
  async follow(scene: WorkerScene, t: number): Promise<void> {
    const context = this.#context;
    if (context?.state !== 'running' || !scene.info.hasSound) return;
    if (this.#run?.scene !== scene || Math.abs(context.currentTime - this.#run.origin - t) > MAX_DRIFT) {
      this.stop();
      // Stretches that start on whole samples join without a click.
      const start = Math.round(t * SAMPLE_RATE) / SAMPLE_RATE;
      this.#run = { scene, output: context.createGain(), origin: context.currentTime - start, mixedUntil: start };
      this.#run.output.connect(context.destination);
    }
    const run = this.#run;
    const start = run.mixedUntil;
    if (start > t + STRETCH || start >= scene.info.duration) return;
    run.mixedUntil += STRETCH;
    const levels = await scene.sound(start, run.mixedUntil);
    if (levels.length === 0 || run !== this.#run) return;
    const source = new AudioBufferSourceNode(context, { buffer: bufferOf(levels) });
    source.connect(run.output);
    const late = Math.max(0, context.currentTime - run.origin - start);
    source.start(run.origin + start + late, late);
  }

  stop(): void {
    this.#run?.output.disconnect();
    this.#run = undefined;
  }

  close(): void {
    this.stop();
    void this.#context?.close();
    this.#context = undefined;
  }
}

function bufferOf(levels: Int16Array): AudioBuffer {
  const buffer = new AudioBuffer({ length: levels.length / 2, numberOfChannels: 2, sampleRate: SAMPLE_RATE });
  for (const channel of [0, 1]) {
    const samples = buffer.getChannelData(channel);
    for (let index = 0; index < samples.length; index += 1) samples[index] = levels[2 * index + channel]! / 32768;
  }
  return buffer;
}
