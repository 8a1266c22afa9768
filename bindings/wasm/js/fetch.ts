import { failed } from './error.js';

export async function fetchBytes(url: URL, signal?: AbortSignal): Promise<ArrayBuffer> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw failed(`cannot fetch ${url.href}: status ${response.status}`);
  return response.arrayBuffer();
}
