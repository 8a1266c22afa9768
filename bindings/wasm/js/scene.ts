// Loads, checks, poses and draws scenes on the calling thread.

import { usage } from './error.js';
import { Instance } from './instance.js';
import type {
  CheckOptions, CheckReport, EncodeOptions, Frame, LoadOptions, Pose, SceneInfo, SceneSource, Video, VideoFormat,
} from './types.js';

/** The samples in a second of `Scene.sound`. */
export const SAMPLE_RATE = 48_000;

const LOAD_OPTIONS = ['size', 'scale', 'resolution', 'fps', 'clip', 'draft', 'strict'];

function bytesOf(contents: SceneSource): Uint8Array {
  if (contents instanceof Uint8Array) return contents;
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  return new TextEncoder().encode(typeof contents === 'string' ? contents : JSON.stringify(contents, undefined, 1));
}

/** An instance that has the scene's files, and the fields of a request to load them. */
async function withFiles(source: SceneSource, options: CheckOptions, allowed: string[]): Promise<[Instance, object]> {
  const { files = {}, name = 'scene.json', ...others } = options;
  const unknown = Object.keys(others).find((key) => !allowed.includes(key));
  if (unknown !== undefined) {
    throw usage(`unknown option ${JSON.stringify(unknown)}; the options are files, name, ${allowed.join(', ')}`);
  }
  const instance = await Instance.create();
  for (const [path, contents] of [...(files instanceof Map ? files : Object.entries(files)), [name, source] as const]) {
    instance.call({ call: 'file', name: path }, bytesOf(contents));
  }
  return [instance, { ...others, path: name }];
}

/** Reports every problem in a scene and in its film, as `rigreel check --json` does. A mistake in the scene throws nothing. */
export async function check(source: SceneSource, options: CheckOptions = {}): Promise<CheckReport> {
  const [instance, fields] = await withFiles(source, options, [...LOAD_OPTIONS, 'watch']);
  return instance.call<CheckReport>({ call: 'check', ...fields })[0];
}

/** Gives the JSON Schema of a scene. */
export async function schema(): Promise<object> {
  return (await Instance.create()).call<object>({ call: 'schema' })[0];
}

/** A loaded scene. Its methods hold up the calling thread, so on a page, prefer `WorkerScene`. */
export class Scene {
  readonly info: SceneInfo;
  readonly #instance: Instance;

  private constructor(instance: Instance, info: SceneInfo) {
    this.#instance = instance;
    this.info = info;
  }

  /** It rejects with a `RigreelError` if the scene has mistakes. */
  static async load(source: SceneSource, options: LoadOptions = {}): Promise<Scene> {
    const [instance, fields] = await withFiles(source, options, LOAD_OPTIONS);
    return new Scene(instance, instance.call<SceneInfo>({ call: 'load', ...fields })[0]);
  }

  /** Draws the moment at `t` seconds. */
  frame(t: number): Frame {
    const [width, height] = this.info.size;
    return { width, height, data: new Uint8ClampedArray(this.#instance.call({ call: 'frame', t })[1].buffer) };
  }

  /** Says where everything is at `t` seconds, as `rigreel pose` does. */
  pose(t: number, { vertices = false }: { vertices?: boolean } = {}): Pose {
    return this.#instance.call<Pose>({ call: 'pose', t, vertices })[0];
  }

  /** Mixes the sound between two times, with left and right in turn. */
  sound(start: number, end: number): Int16Array<ArrayBuffer> {
    return new Int16Array(this.#instance.call({ call: 'sound', start, end })[1].buffer);
  }

  /** Encodes the film. If `onProgress` throws, that stops the work, and the scene must be loaded again. */
  encode(format: VideoFormat, { start, end, onProgress }: EncodeOptions = {}): Video {
    this.#instance.require('encoders');
    const request = { call: 'encode', format, start, end };
    const [summary, bytes] = this.#instance.call<Omit<Video, 'bytes'>>(request, undefined, onProgress);
    return { ...summary, bytes };
  }
}
