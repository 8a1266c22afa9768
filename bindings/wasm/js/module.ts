// Fetches and compiles the main WebAssembly module, once.

import { fetchBytes, fetchBytesNow } from './fetch.js';

let compiled: Promise<WebAssembly.Module> | undefined;

export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= compile(new URL('./rigreel.wasm', import.meta.url)).catch((cause: unknown) => {
    // The network may be back for the next try.
    compiled = undefined;
    throw cause;
  });
  return compiled;
}

/** Makes a worker use the module that its page has compiled. */
export function useModule(module: WebAssembly.Module): void {
  compiled = Promise.resolve(module);
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  return WebAssembly.compile(url.protocol === 'file:' ? fetchBytesNow(url) : await fetchBytes(url));
}
