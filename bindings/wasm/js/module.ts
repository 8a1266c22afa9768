// Fetches and compiles the WebAssembly module, once.

import { fetchBytes } from './fetch.js';

declare const process: { getBuiltinModule(name: 'node:fs'): { readFileSync(path: URL): BufferSource } };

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
  if (url.protocol === 'file:') return WebAssembly.compile(process.getBuiltinModule('node:fs').readFileSync(url));
  return WebAssembly.compile(await fetchBytes(url));
}
