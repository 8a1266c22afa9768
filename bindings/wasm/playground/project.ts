// A scene's text with its files, and the examples that the site comes with.

export const SCENE_NAME = 'scene.json';
export const MAX_TITLE_LENGTH = 80;

export interface Project {
  title: string;
  text: string;
  files: Map<string, Uint8Array>;
}

export interface Example {
  title: string;
  path: string;
  /** From the scene's folder. */
  files: string[];
}

/** A name for a download, such as `two-in-a-park.mp4`. */
export function fileName({ title }: Project, ending: string): string {
  const words = title.replace(/\.jsonc?$/i, '').toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['scene'];
  return `${words.join('-')}.${ending}`;
}

export async function fetched(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be fetched (status ${response.status}).`);
  return response;
}

export async function openExample({ title, path, files }: Example): Promise<Project> {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const file = async (name: string) => [name, new Uint8Array(await (await fetched(folder + name)).arrayBuffer())] as const;
  return { title, text: await (await fetched(path)).text(), files: new Map(await Promise.all(files.map(file))) };
}
