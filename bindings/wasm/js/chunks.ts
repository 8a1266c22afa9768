// The code that most scenes do not need, which `split/` has taken out of the module. A chunk is fetched when it is first called.

import { failed } from './error.js';
import { canFetchNow } from './fetch.js';
import { type Modules, compile, compileNow } from './module.js';

// Each is written out, for bundlers to find.
const URLS = {
  encoders: new URL('./rigreel-encoders.wasm', import.meta.url),
  fonts: new URL('./rigreel-fonts.wasm', import.meta.url),
  images: new URL('./rigreel-images.wasm', import.meta.url),
  levels: new URL('./rigreel-levels.wasm', import.meta.url),
  models: new URL('./rigreel-models.wasm', import.meta.url),
  review: new URL('./rigreel-review.wasm', import.meta.url),
  sounds: new URL('./rigreel-sounds.wasm', import.meta.url),
};

export type Chunk = keyof typeof URLS;
type Call = (...values: unknown[]) => unknown;

const prefetches = new Map<Chunk, Promise<void>>();
/** Why a prefetch failed, which matters only to a scene that needs that chunk. */
const failures = new Map<Chunk, unknown>();

/** A page's own thread cannot wait for a chunk in the middle of a call, so it fetches them all beforehand. */
export async function prefetchChunks(modules: Modules): Promise<void> {
  for (const chunk of Object.keys(URLS) as Chunk[]) {
    if (modules.chunks[chunk] || prefetches.has(chunk) || canFetchNow(URLS[chunk])) continue;
    prefetches.set(chunk, prefetch(modules, chunk).finally(() => prefetches.delete(chunk)));
  }
  await Promise.all(prefetches.values());
}

async function prefetch(modules: Modules, chunk: Chunk): Promise<void> {
  try {
    add(modules, chunk, await compile(URLS[chunk]));
  } catch (cause) {
    failures.set(chunk, cause);
  }
}

export function requireChunk(modules: Modules, chunk: Chunk): WebAssembly.Module {
  const known = modules.chunks[chunk];
  if (known) return known;
  if (!canFetchNow(URLS[chunk])) throw failures.get(chunk);
  return add(modules, chunk, compileNow(URLS[chunk]));
}

function add(modules: Modules, chunk: Chunk, module: WebAssembly.Module): WebAssembly.Module {
  // The memory's name has a hash of the build in it.
  const memory = WebAssembly.Module.imports(module).find(({ kind }) => kind === 'memory');
  if (!WebAssembly.Module.exports(modules.main).some(({ name }) => name === memory?.name)) {
    throw failed(`${URLS[chunk].href} and rigreel.wasm are from different builds; reload the page, or copy all the .wasm files again`);
  }
  modules.chunks[chunk] = module;
  return module;
}

/** What one instance of the main module imports from its chunks. `mainExports` gives that instance's exports. */
export function chunkImports(modules: Modules, mainExports: () => WebAssembly.Exports): WebAssembly.Imports {
  const linked: Partial<Record<Chunk, WebAssembly.Instance>> = {};
  const link = (chunk: Chunk) => (linked[chunk] ??= new WebAssembly.Instance(requireChunk(modules, chunk), { main: mainExports() }));
  const imports: WebAssembly.Imports = {};
  for (const { module: chunk, name } of WebAssembly.Module.imports(modules.main).filter(({ module }) => module in URLS)) {
    let call: Call | undefined;
    (imports[chunk] ??= {})[name] = (...values: unknown[]) => {
      call ??= link(chunk as Chunk).exports[name] as Call;
      return call(...values);
    };
  }
  return imports;
}
