// What a page and its worker say to each other.

import type { ErrorFields } from './error.js';
import type { Modules } from './module.js';
import type { CheckOptions, LoadOptions, SceneSource, VideoFormat } from './types.js';

export type Call =
  | { name: 'load'; modules: Modules; source: SceneSource; options: LoadOptions }
  | { name: 'check'; modules: Modules; source: SceneSource; options: CheckOptions }
  | { name: 'frame'; t: number }
  | { name: 'pose'; t: number; vertices?: boolean }
  | { name: 'sound'; start: number; end: number }
  | { name: 'encode'; format: VideoFormat; start?: number; end?: number };

export type Question = Call & { id: number };

export type Answer = { id: number } & ({ value: unknown } | { error: ErrorFields } | { done: number });

/** The worker has compiled a chunk, which the page keeps for its later workers. */
export type NewChunks = Pick<Modules, 'chunks'>;
