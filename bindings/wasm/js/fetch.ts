// Reads a URL: from the network, or in Node.js from the disk.

import { failed } from './error.js';

declare const process: { getBuiltinModule(name: 'node:fs'): { readFileSync(path: URL): Uint8Array<ArrayBuffer> } };

export async function fetchBytes(url: URL, signal?: AbortSignal): Promise<ArrayBuffer> {
  const response = await fetch(url, { signal }).catch(() => {
    signal?.throwIfAborted();
    throw unreachable(url);
  });
  if (!response.ok) throw failed(`cannot fetch ${url.href}: status ${response.status}`);
  const bytes = await response.arrayBuffer();
  return refuseWebPage(url, bytes);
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
  return refuseWebPage(url, request.response as ArrayBuffer);
}

/** Many sites, and Vite's server, answer for a missing file with their front page. */
function refuseWebPage(url: URL, bytes: ArrayBuffer): ArrayBuffer {
  if (/^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(bytes.slice(0, 256)))) {
    const advice = url.pathname.includes('/.vite/') ? "; give Vite the setting optimizeDeps: {exclude: ['rigreel']}" : '';
    throw failed(`cannot fetch ${url.href}: the site sent a web page, so the file may be missing${advice}`);
  }
  return bytes;
}

/** A browser does not say which it was. */
function unreachable(url: URL): Error {
  return failed(`cannot fetch ${url.href}: the network failed, or the browser refused the request`);
}
