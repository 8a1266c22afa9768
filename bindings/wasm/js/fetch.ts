// Reads a URL: from the network, or in Node.js from the disk.

import { failed } from './error.js';

declare const process: { getBuiltinModule(name: 'node:fs'): { readFileSync(path: URL): Uint8Array<ArrayBuffer> } };

export async function fetchBytes(url: URL, signal?: AbortSignal): Promise<ArrayBuffer> {
  const response = await fetch(url, { signal }).catch(() => {
    signal?.throwIfAborted();
    throw unreachable(url);
  });
  if (!response.ok) throw failed(`cannot fetch ${url.href}: status ${response.status}`);
  return response.arrayBuffer();
}

/** Whether `fetchBytesNow` works here. It does in Node.js and in a worker. */
export function canFetchNow(url: URL): boolean {
  return url.protocol === 'file:' || ('WorkerGlobalScope' in globalThis && 'XMLHttpRequest' in globalThis);
}

/** Holds up the thread until the bytes have come. */
export function fetchBytesNow(url: URL): BufferSource {
  if (url.protocol === 'file:') return process.getBuiltinModule('node:fs').readFileSync(url);
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.responseType = 'arraybuffer';
  try {
    request.send();
  } catch {
    throw unreachable(url);
  }
  if (request.status !== 200) throw failed(`cannot fetch ${url.href}: status ${request.status}`);
  return request.response as ArrayBuffer;
}

/** A browser does not say which it was. */
function unreachable(url: URL): Error {
  return failed(`cannot fetch ${url.href}: the network failed, or the browser refused the request`);
}
