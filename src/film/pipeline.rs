//! The only frame loop.
//!
//! Each worker poses, draws and encodes whole batches of frames, which keeps a frame in one core's cache.
//! The queue hands the batches out, and puts them back in order.

use std::ops::Range;
use std::thread;

use rayon::ThreadPoolBuilder;

use super::Film;
use super::queue::{BatchQueue, FailOnPanic};
use super::span::FrameTimes;
use crate::base::error::{Error, Result};
use crate::eval::Evaluator;
use crate::output::{FrameEncoder, Sink};
use crate::render::{PassRenderer, PreparedAssets};

/// Huge frames get fewer workers, so that all those in flight stay near this many bytes.
const TOTAL_FRAME_BYTES: usize = 1 << 30;
/// Spare buffers let the other workers go on while one is held up. Each worker adds as many as fit in this many bytes.
const BUFFER_BYTES_PER_WORKER: usize = 8 << 20;
const MIN_BUFFERS_PER_WORKER: usize = 2;
const MAX_BUFFERS_PER_WORKER: usize = 16;
/// At 1080p, about this many frames of a chained sink can be coded at once, and they fit in 150 MB.
const MAX_CHAINED_WORKERS: usize = 20;
/// A chained sink's frames are small, and these let the other workers go on while one encodes a stretch of sound.
const SPARE_CHAINED_BUFFERS: usize = 32;

/// One drawing of some of a film's frames, into one sink.
pub struct RenderJob<'a> {
    pub film: &'a Film<'a>,
    pub assets: &'a PreparedAssets,
    pub times: &'a FrameTimes,
    /// The film's progress when this job starts and when it ends, from 0 to 1.
    pub progress: Range<f64>,
}

/// How a job is shared out.
struct Schedule {
    /// How many frames a worker takes at a time.
    batch_length: u32,
    /// At least 1.
    workers: usize,
    /// How many batches may be held at once, by the workers and the queue together.
    buffers: usize,
}

impl<'a> RenderJob<'a> {
    /// A job that is all of the film's work.
    pub fn new(film: &'a Film<'a>, assets: &'a PreparedAssets, times: &'a FrameTimes) -> Self {
        Self { film, assets, times, progress: 0.0..1.0 }
    }

    /// Gives `sink` every frame, and finishes it.
    pub fn run(&self, sink: &mut dyn Sink) -> Result<()> {
        if cfg!(target_family = "wasm") {
            return self.run_without_threads(sink);
        }
        let threads = self.film.threads.unwrap_or_else(core_count);
        let Schedule { batch_length, workers, buffers } = if sink.is_chained() {
            self.chained_schedule(threads)
        } else {
            self.schedule(threads, sink.group_length())
        };
        // A lone worker shares out each frame's bands instead. Several must not: one that waited for its bands
        // could pick up another worker's loop, and wait in that for its own frame.
        let is_alone = workers == 1;
        let pool = ThreadPoolBuilder::new()
            .num_threads(if is_alone { threads } else { workers })
            .build()
            .map_err(|cause| Error::failed(format!("cannot start {threads} threads: {cause}")))?;

        let encoders: Vec<_> = (0..workers).map(|_| sink.frame_encoder()).collect();
        let queue = BatchQueue::new(sink, self.frame_count(), batch_length, buffers);
        pool.scope(|scope| {
            for mut encoder in encoders {
                let queue = &queue;
                scope.spawn(move |_| {
                    let _guard = FailOnPanic(queue);
                    if let Err(error) = self.work(queue, &mut *encoder, is_alone) {
                        queue.fail(error);
                    }
                });
            }
        });
        queue.into_result()?;
        sink.finish()
    }

    fn run_without_threads(&self, sink: &mut dyn Sink) -> Result<()> {
        let (mut encoder, batch_length) = (sink.frame_encoder(), sink.group_length());
        self.work(&BatchQueue::new(sink, self.frame_count(), batch_length, 1), &mut *encoder, false)?;
        sink.finish()
    }

    fn frame_count(&self) -> u32 {
        self.times.frames.len() as u32
    }

    fn schedule(&self, threads: usize, group_length: u32) -> Schedule {
        let style = &self.film.scene.style;
        let frames_in_flight = self.assets.frames_in_flight();
        // A renderer can only work ahead within a batch.
        let batch_length = (2 * frames_in_flight - 1).next_multiple_of(group_length);
        // A sink that has groups compresses each to about the size of one frame.
        let batch_bytes = 4 * style.size.area() * (batch_length / group_length) as usize;
        let buffers_per_worker =
            (BUFFER_BYTES_PER_WORKER / batch_bytes).clamp(MIN_BUFFERS_PER_WORKER, MAX_BUFFERS_PER_WORKER);
        let drawing_bytes = 4 * frames_in_flight as usize * style.resolution.area();
        let worker_bytes = drawing_bytes + (1 + buffers_per_worker) * batch_bytes;
        let batches = self.frame_count().div_ceil(batch_length) as usize;
        let workers = threads.min(batches).min(TOTAL_FRAME_BYTES / worker_bytes).max(1);
        Schedule { batch_length, workers, buffers: workers * buffers_per_worker }
    }

    /// A batch is one frame, since the next worker could not start on a longer one until it was all but done.
    fn chained_schedule(&self, threads: usize) -> Schedule {
        let style = &self.film.scene.style;
        // An encoder's copy of a frame takes under a byte for each pixel of the output.
        let worker_bytes = 4 * style.resolution.area() + style.size.area();
        let most = MAX_CHAINED_WORKERS.min(TOTAL_FRAME_BYTES / worker_bytes).min(self.frame_count() as usize);
        let workers = threads.min(most).max(1);
        Schedule { batch_length: 1, workers, buffers: workers + SPARE_CHAINED_BUFFERS }
    }

    /// One worker's loop, which takes batches until there are none left.
    fn work(&self, queue: &BatchQueue, encoder: &mut dyn FrameEncoder, is_alone: bool) -> Result<()> {
        let mut evaluator = Evaluator::new(self.film.scene);
        let mut renderer = self.assets.renderer(is_alone);
        let mut pass_renderer = self
            .film
            .pass
            .map(|pass| PassRenderer::new(pass, self.film.depths().unwrap_or(0.0..1.0), is_alone));
        while let Some((batch, mut buffer)) = queue.claim() {
            buffer.resize_with(batch.len(), Vec::new);
            let mut next_to_submit = batch.start;
            for (index, bytes) in batch.clone().zip(&mut buffer) {
                self.film.cancel.check()?;
                if let Some(renderer) = &mut pass_renderer {
                    let list = evaluator.draw_list_from(self.times.time(index), self.film.camera);
                    encoder.encode(index, renderer.draw(&self.film.scene.assets, list), bytes)?;
                    continue;
                }
                // Raw frames leave in the memory that they were drawn in, and it comes back here, still in the cache.
                renderer.recycle(bytes);
                while next_to_submit < batch.end.min(index + self.assets.frames_in_flight()) {
                    let t = self.times.time(next_to_submit);
                    renderer.submit(evaluator.draw_list_from(t, self.film.camera))?;
                    next_to_submit += 1;
                }
                encoder.encode(index, renderer.take()?, bytes)?;
            }
            queue.deliver(batch.start, buffer, |frames_written| self.report_progress(frames_written))?;
        }
        Ok(())
    }

    fn report_progress(&self, frames_written: u32) {
        if let Some(on_progress) = &self.film.on_progress {
            let done = f64::from(frames_written) / f64::from(self.frame_count());
            on_progress(self.progress.start + (self.progress.end - self.progress.start) * done);
        }
    }
}

fn core_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
