// Puts a project in a link's fragment, which a browser sends to no server.

import { MAX_TITLE_LENGTH, type Project } from './project.js';

export const PREFIX = '#scene=';
/** Firefox takes no URL that is over 1 MiB, and WebKit cuts a text field's value at 512 KiB. */
const MAX_FRAGMENT_LENGTH = 500_000;
/** A fragment could otherwise unpack to a thousand times its size. */
const MAX_UNPACKED_BYTES = 16 << 20;

function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** Undefined if the project is too large for a link. */
export async function toFragment({ title, text, files }: Project): Promise<string | undefined> {
  if ([...files.values()].reduce((sum, bytes) => sum + bytes.length, 0) > MAX_UNPACKED_BYTES) return undefined;
  const json = new Blob([JSON.stringify({ title, text, files: Array.from(files, ([name, bytes]) => [name, toBase64(bytes)]) })]);
  if (json.size > MAX_UNPACKED_BYTES) return undefined;
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const fragment = PREFIX + toBase64(new Uint8Array(packed)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return fragment.length <= MAX_FRAGMENT_LENGTH ? fragment : undefined;
}

export async function fromFragment(fragment: string): Promise<Project> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      length += chunk.length;
      if (length > MAX_UNPACKED_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([fromBase64(fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'))]);
    const unpacked = packed.stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
    const { title, text, files } = (await new Response(unpacked).json()) as { title: unknown; text: unknown; files: [unknown, string][] };
    if (typeof text !== 'string') throw new TypeError();
    const name = typeof title === 'string' ? title.slice(0, MAX_TITLE_LENGTH) : 'A shared scene';
    return { title: name, text, files: new Map(files.map(([name, bytes]) => [String(name), fromBase64(bytes)])) };
  } catch {
    const isTooLarge = length > MAX_UNPACKED_BYTES;
    throw new Error(isTooLarge ? 'The scene in this link is over the limit of 16 MiB.' : 'This link is damaged, or has been cut short.');
  }
}
