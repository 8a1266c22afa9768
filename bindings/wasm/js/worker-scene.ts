// A scene that lives in a worker of its own, so that no work on it can freeze the page, and any can be stopped.

import { RigreelError, failed } from './error.js';
import type { Answer, Call, NewChunks } from './messages.js';
import { type Modules, compiledModules } from './module.js';
import type {
  CheckOptions, CheckReport, EncodeOptions, Frame, LoadOptions, Pose, SceneInfo, SceneSource, Video, VideoFormat,
} from './types.js';

export interface Stoppable {
  /** Aborting it ends the worker at once. What is waiting for the worker then rejects with the signal's reason. */
  signal?: AbortSignal;
}

interface Waiter {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
  onProgress?: (done: number) => void;
}

class Connection {
  readonly #worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  readonly #waiters = new Map<number, Waiter>();
  readonly #closed = new AbortController();
  #lastId = 0;

  constructor(modules: Modules, signal?: AbortSignal) {
    this.#worker.onmessage = ({ data }: MessageEvent<Answer | NewChunks>) => {
      if ('chunks' in data) Object.assign(modules.chunks, data.chunks);
      else this.#receive(data);
    };
    this.#worker.onerror = (event) => this.close(failed(event.message ?? "rigreel's worker.js could not be started"));
    if (signal?.aborted) this.close(signal.reason);
    signal?.addEventListener('abort', () => this.close(signal.reason), { signal: this.#closed.signal });
  }

  ask<T>(call: Call, onProgress?: (done: number) => void): Promise<T> {
    return new Promise<unknown>((resolve, reject) => {
      this.#closed.signal.throwIfAborted();
      const id = ++this.#lastId;
      this.#worker.postMessage({ ...call, id });
      this.#waiters.set(id, { resolve, reject, onProgress });
    }) as Promise<T>;
  }

  close(reason?: unknown): void {
    this.#worker.terminate();
    this.#closed.abort(reason);
    this.#waiters.forEach((waiter) => waiter.reject(this.#closed.signal.reason));
    this.#waiters.clear();
  }

  #receive(answer: Answer): void {
    const waiter = this.#waiters.get(answer.id);
    if ('done' in answer) return waiter?.onProgress?.(answer.done);
    this.#waiters.delete(answer.id);
    if ('error' in answer) waiter?.reject(new RigreelError(answer.error));
    else waiter?.resolve(answer.value);
  }
}

/** As `check`, in a worker. */
export async function checkInWorker(source: SceneSource, { signal, ...options }: CheckOptions & Stoppable = {}): Promise<CheckReport> {
  const modules = await compiledModules();
  const connection = new Connection(modules, signal);
  return connection.ask<CheckReport>({ name: 'check', modules, source, options }).finally(() => connection.close());
}

/** It has the methods of `Scene`, and each gives a promise. Close it when it is no longer needed. */
export class WorkerScene {
  readonly info: SceneInfo;
  readonly #connection: Connection;

  private constructor(connection: Connection, info: SceneInfo) {
    this.#connection = connection;
    this.info = info;
  }

  static async load(source: SceneSource, { signal, ...options }: LoadOptions & Stoppable = {}): Promise<WorkerScene> {
    const modules = await compiledModules();
    const connection = new Connection(modules, signal);
    try {
      return new WorkerScene(connection, await connection.ask({ name: 'load', modules, source, options }));
    } catch (cause) {
      connection.close();
      throw cause;
    }
  }

  frame(t: number): Promise<Frame> {
    return this.#connection.ask({ name: 'frame', t });
  }

  pose(t: number, { vertices }: { vertices?: boolean } = {}): Promise<Pose> {
    return this.#connection.ask({ name: 'pose', t, vertices });
  }

  sound(start: number, end: number): Promise<Int16Array<ArrayBuffer>> {
    return this.#connection.ask({ name: 'sound', start, end });
  }

  encode(format: VideoFormat, { start, end, onProgress }: EncodeOptions = {}): Promise<Video> {
    return this.#connection.ask({ name: 'encode', format, start, end }, onProgress);
  }

  /** Ends the worker. Any call that is waiting rejects with an `AbortError`. */
  close(): void {
    this.#connection.close();
  }
}
