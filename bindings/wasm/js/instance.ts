// One instance of the WebAssembly module, and the calls that `src/requests.rs` answers.

import { type Chunk, chunkImports, prefetchChunks, requireChunk } from './chunks.js';
import { type ErrorFields, RigreelError, failed } from './error.js';
import { type Modules, compiledModules } from './module.js';

interface Exports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  rigreel_input(length: number): number;
  rigreel_call(jsonLength: number): void;
}

interface Reply {
  value?: unknown;
  error?: ErrorFields;
  panic?: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** A fraction goes as text, which the module reads to the last bit. */
function exactNumbers(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isInteger(value) ? String(value) : (value ?? undefined);
}

export class Instance {
  #modules!: Modules;
  #exports!: Exports;
  #reply?: Reply;
  #onProgress?: (done: number) => void;
  /** Why it has stopped for good. */
  #crash?: unknown;

  static async create(): Promise<Instance> {
    const instance = new Instance();
    const host = {
      reply: (json: number, jsonLength: number, bytes: number, bytesLength: number) => {
        const fields = JSON.parse(new TextDecoder().decode(instance.#memory(json, jsonLength))) as Omit<Reply, 'bytes'>;
        instance.#reply = { ...fields, bytes: instance.#memory(bytes, bytesLength).slice() };
      },
      progress: (done: number) => instance.#onProgress?.(done),
    };
    const modules = (instance.#modules = await compiledModules());
    await prefetchChunks(modules);
    const imports = { host, ...chunkImports(modules, () => instance.#exports) };
    instance.#exports = (await WebAssembly.instantiate(modules.main, imports)).exports as Exports;
    return instance;
  }

  /** Fetches a chunk ahead of a call. A failure to fetch it during the call would stop the instance. */
  require(chunk: Chunk): void {
    requireChunk(this.#modules, chunk);
  }

  call<T>(request: object, bytes: Uint8Array = new Uint8Array(), onProgress?: (done: number) => void): [T, Uint8Array<ArrayBuffer>] {
    if (this.#crash !== undefined) throw this.#crash;
    const json = new TextEncoder().encode(JSON.stringify(request, exactNumbers));
    this.#onProgress = onProgress;
    try {
      const length = json.length + bytes.length;
      const input = this.#memory(this.#exports.rigreel_input(length), length);
      input.set(json);
      input.set(bytes, json.length);
      this.#exports.rigreel_call(json.length);
    } catch (cause) {
      // The module's state is now unknown.
      const isTrap = cause instanceof WebAssembly.RuntimeError;
      // Rust ends with `unreachable`, and no panic, when it cannot get memory.
      const reason = isTrap && /unreachable/i.test(cause.message) ? 'it ran out of memory' : String(cause);
      this.#crash = failed(`rigreel has stopped: ${this.#reply?.panic ?? reason}`);
      throw isTrap ? this.#crash : cause;
    }
    const reply = this.#reply!;
    this.#reply = undefined;
    if (reply.error) throw new RigreelError(reply.error);
    return [reply.value as T, reply.bytes];
  }

  /** An address over 2 GiB comes as a negative number. */
  #memory(address: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length >>> 0);
  }
}
