// The worker's side of `WorkerScene`.

import { RigreelError, failed } from './error.js';
import type { Answer, NewChunks, Question } from './messages.js';
import { type Modules, useModules } from './module.js';
import { Scene, check } from './scene.js';

let scene: Scene;
let modules: Modules;
/** How many of the chunks the page has. */
let sharedCount = 0;

function send(answer: Answer, transfer: Transferable[] = []): void {
  if (Object.keys(modules.chunks).length > sharedCount) {
    sharedCount = Object.keys(modules.chunks).length;
    postMessage({ chunks: modules.chunks } satisfies NewChunks);
  }
  postMessage(answer, { transfer });
}

/** The value, and the memory that goes to the page with it. */
async function answer(question: Question): Promise<[unknown, ArrayBuffer?]> {
  switch (question.name) {
    case 'load':
      scene = await Scene.load(question.source, question.options);
      return [scene.info];
    case 'check':
      return [await check(question.source, question.options)];
    case 'frame': {
      const frame = scene.frame(question.t);
      return [frame, frame.data.buffer];
    }
    case 'pose':
      return [scene.pose(question.t, question)];
    case 'sound': {
      const levels = scene.sound(question.start, question.end);
      return [levels, levels.buffer];
    }
    case 'encode': {
      const video = scene.encode(question.format, { ...question, onProgress: (done) => send({ id: question.id, done }) });
      return [video, video.bytes.buffer];
    }
  }
}

addEventListener('message', async ({ data: question }: MessageEvent<Question>) => {
  if ('modules' in question) {
    modules = question.modules;
    sharedCount = Object.keys(modules.chunks).length;
    useModules(modules);
  }
  try {
    const [value, memory] = await answer(question);
    send({ id: question.id, value }, memory ? [memory] : []);
  } catch (cause) {
    const { kind, message, diagnostics } = cause instanceof RigreelError ? cause : failed(String(cause));
    send({ id: question.id, error: { kind, message, diagnostics } });
  }
});
