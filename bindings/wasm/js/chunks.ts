// The code that most scenes do not need, which `split/` has taken out of the module. A chunk is fetched when it is first called.

import { failed } from './error.js';
import { canFetchNow, fetchBytes, fetchBytesNow } from './fetch.js';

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

type Chunk = keyof typeof URLS;
type Call = (...values: unknown[]) => unknown;

const compiled: Partial<Record<Chunk, WebAssembly.Module>> = {};

/** A page's own thread cannot wait for a chunk in the middle of a call, so it fetches them all beforehand. */
export async function prepareChunks(): Promise<void> {
  const due = (Object.keys(URLS) as Chunk[]).filter((chunk) => !compiled[chunk] && !canFetchNow(URLS[chunk]));
  await Promise.all(due.map(async (chunk) => (compiled[chunk] = await WebAssembly.compile(await fetchBytes(URLS[chunk])))));
}

export function compiledChunk(chunk: Chunk): WebAssembly.Module {
  return (compiled[chunk] ??= new WebAssembly.Module(fetchBytesNow(URLS[chunk])));
}

/** What one instance of the module imports from its chunks. `main` gives that instance's exports. */
export function chunkImports(module: WebAssembly.Module, main: () => WebAssembly.Exports): WebAssembly.Imports {
  const linked: Partial<Record<Chunk, WebAssembly.Exports>> = {};
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module).filter(({ module }) => module in URLS)) {
    const chunk = from as Chunk;
    let call: Call | undefined;
    (imports[chunk] ??= {})[name] = (...values: unknown[]) => {
      call ??= (linked[chunk] ??= link(chunk, main()))[name] as Call;
      return call(...values);
    };
  }
  return imports;
}

function link(chunk: Chunk, main: WebAssembly.Exports): WebAssembly.Exports {
  try {
    return new WebAssembly.Instance(compiledChunk(chunk), { main }).exports;
  } catch (cause) {
    if (!(cause instanceof WebAssembly.LinkError)) throw cause;
    throw failed(`${URLS[chunk].href} and rigreel.wasm are from different builds; one of them may be an old copy in a cache`);
  }
}
