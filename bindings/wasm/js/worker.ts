// The worker's side of `WorkerScene`.

import { RigreelError, failed } from './error.js';
import type { Answer, Question } from './messages.js';
import { useModule } from './module.js';
import { Scene, check } from './scene.js';

let scene: Scene;

function send(answer: Answer, transfer: Transferable[] = []): void {
  postMessage(answer, { transfer });
}

/** The value, and the memory that goes to the page with it. */
async function answer(question: Question): Promise<[unknown, ArrayBuffer?]> {
  switch (question.name) {
    case 'load':
      useModule(question.module);
      scene = await Scene.load(question.source, question.options);
      return [scene.info];
    case 'check':
      useModule(question.module);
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
  try {
    const [value, memory] = await answer(question);
    send({ id: question.id, value }, memory ? [memory] : []);
  } catch (cause) {
    const { kind, message, diagnostics } = cause instanceof RigreelError ? cause : failed(String(cause));
    send({ id: question.id, error: { kind, message, diagnostics } });
  }
});
