// Fetches and compiles the main WebAssembly module, once, and keeps its chunks with it.

import type { Chunk } from './chunks.js';
import { failed } from './error.js';
import { fetchBytes, fetchBytesNow } from './fetch.js';

/** A page and its workers pass these to each other, so that a later worker fetches none of them again. */
export interface Modules {
  main: WebAssembly.Module;
  /** Those that have been needed so far. */
  chunks: Partial<Record<Chunk, WebAssembly.Module>>;
}

let compiled: Promise<Modules> | undefined;

export function compiledModules(): Promise<Modules> {
  compiled ??= compile(new URL('./rigreel.wasm', import.meta.url)).then(
    (main) => ({ main, chunks: {} }),
    (cause: unknown) => {
      // The network may be back for the next try.
      compiled = undefined;
      throw cause;
    },
  );
  return compiled;
}

/** Makes a worker use what its page has compiled. */
export function useModules(modules: Modules): void {
  compiled = Promise.resolve(modules);
}

export async function compile(url: URL): Promise<WebAssembly.Module> {
  const bytes = url.protocol === 'file:' ? fetchBytesNow(url) : await fetchBytes(url);
  return WebAssembly.compile(bytes).catch((cause: unknown) => Promise.reject(uncompilable(url, cause)));
}

/** It works only where `canFetchNow` says so. */
export function compileNow(url: URL): WebAssembly.Module {
  const bytes = fetchBytesNow(url);
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    throw uncompilable(url, cause);
  }
}

function uncompilable(url: URL, cause: unknown): Error {
  return failed(`cannot compile ${url.href}: ${String(cause)}`);
}
