export { type ErrorKind, RigreelError } from './error.js';
export { SAMPLE_RATE, Scene, check, schema } from './scene.js';
export type * from './types.js';
export { type Stoppable, WorkerScene, checkInWorker } from './worker-scene.js';
