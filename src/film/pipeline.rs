//! The only frame loop.
//!
//! Each worker poses, draws and packs whole runs of frames, which needs no coordination and keeps a frame in one
//! core's cache. There is no writer thread: whoever finishes the run that is due writes it, and any that were
//! waiting behind it. A fixed stock of packets bounds memory, and holds the workers back when the sink is slow.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::Film;
use super::span::Moments;
use crate::base::error::{Error, Result};
use crate::eval::Evaluator;
use crate::output::{Packer, Sink};
use crate::render::PreparedAssets;

/// Huge frames get fewer workers, so that all those in flight stay near this many bytes.
const FRAME_MEMORY: usize = 1 << 30;
/// Spare packets let the others go on while one worker is held up. Each worker gets as many as fit in
/// `PACKET_MEMORY`, within this range.
const PACKETS_FOR_EACH_WORKER: RangeInclusive<usize> = 2..=16;
const PACKET_MEMORY: usize = 8 << 20;

/// The packed frames of one run.
type Packet = Vec<Vec<u8>>;

/// One pass over a film's frames.
pub struct Job<'a> {
    pub film: &'a Film<'a>,
    pub stage: &'a PreparedAssets,
    pub moments: &'a Moments,
    /// Of the film's whole work, for its progress.
    pub share: Range<f64>,
}

struct State<'a> {
    /// Taken by the worker that is writing.
    sink: Option<&'a mut dyn Sink>,
    spare: Vec<Packet>,
    /// By their first frames.
    waiting: BTreeMap<u32, Packet>,
    claimed: u32,
    written: u32,
    failure: Option<Error>,
}

struct Queue<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
    frames: u32,
    run_length: u32,
}

impl Job<'_> {
    pub fn run(&self, sink: &mut dyn Sink) -> Result<()> {
        let (frames, style) = (self.moments.frames.len() as u32, self.film.scene.style);
        // A renderer can only work ahead within a run.
        let ahead = self.stage.frames_in_flight();
        let run_length = (2 * ahead - 1).next_multiple_of(sink.run_length());
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.film.threads.unwrap_or_else(cores);
        // A sink with runs of its own compresses them, to about the size of one frame.
        let packet_bytes = 4 * style.size.area() * (run_length / sink.run_length()) as usize;
        let (fewest, most) = PACKETS_FOR_EACH_WORKER.into_inner();
        let packets = (PACKET_MEMORY / packet_bytes).clamp(fewest, most);
        let worker_bytes = 4 * ahead as usize * style.resolution.area() + (1 + packets) * packet_bytes;
        let workers =
            threads.min(frames.div_ceil(run_length) as usize).min(FRAME_MEMORY / worker_bytes).max(1);
        // A lone worker shares out each frame's bands instead. Several must not: one that waited for its bands
        // could pick up another worker's loop, and wait in that for its own frame.
        let alone = workers == 1;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(if alone { threads } else { workers }).build();
        let pool = pool.map_err(|cause| Error::failed(format!("cannot start {threads} threads: {cause}")))?;

        let packers: Vec<_> = (0..workers).map(|_| sink.packer()).collect();
        let spare = vec![Packet::new(); workers * packets];
        let state = State {
            sink: Some(sink),
            spare,
            waiting: BTreeMap::new(),
            claimed: 0,
            written: 0,
            failure: None,
        };
        let queue = Queue { state: Mutex::new(state), changed: Condvar::new(), frames, run_length };
        pool.scope(|scope| {
            for mut packer in packers {
                let queue = &queue;
                scope.spawn(move |_| {
                    let _guard = StopOnPanic(queue);
                    if let Err(failure) = self.work(queue, &mut *packer, alone) {
                        queue.fail(failure);
                    }
                });
            }
        });
        let failure = queue.lock().failure.take();
        failure.map_or_else(|| sink.finish(), Err)
    }

    fn work(&self, queue: &Queue, packer: &mut dyn Packer, alone: bool) -> Result<()> {
        let (mut evaluator, mut renderer) = (Evaluator::new(self.film.scene), self.stage.renderer(alone));
        while let Some((run, mut packet)) = queue.claim() {
            packet.resize_with(run.len(), Vec::new);
            let mut submitted = run.start;
            for (index, bytes) in run.clone().zip(&mut packet) {
                self.film.cancel.check()?;
                // Raw frames leave in the memory that they were drawn in, and it comes back here, still in the cache.
                renderer.recycle(bytes);
                while submitted < run.end.min(index + self.stage.frames_in_flight()) {
                    renderer
                        .submit(evaluator.draw_list_from(self.moments.time(submitted), self.film.shot))?;
                    submitted += 1;
                }
                packer.pack(index, renderer.take()?, bytes)?;
            }
            queue.deliver(run.start, packet, |written| {
                let done = f64::from(written) / f64::from(queue.frames);
                let share = self.share.start + (self.share.end - self.share.start) * done;
                self.film.progress.iter().for_each(|report| report(share));
            })?;
        }
        Ok(())
    }
}

impl<'a> Queue<'a> {
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next run, and a packet for it. The two are taken together, so the run that is due always has one.
    fn claim(&self) -> Option<(Range<u32>, Packet)> {
        let is_over = |state: &State| state.failure.is_some() || state.claimed == self.frames;
        let state = self.changed.wait_while(self.lock(), |state| !is_over(state) && state.spare.is_empty());
        let mut state = state.ok().filter(|state| !is_over(state))?;
        let run = state.claimed..self.frames.min(state.claimed + self.run_length);
        state.claimed = run.end;
        Some((run, state.spare.pop()?))
    }

    fn deliver(&self, first_frame: u32, packet: Packet, on_written: impl Fn(u32)) -> Result<()> {
        let mut state = self.lock();
        state.waiting.insert(first_frame, packet);
        let Some(sink) = state.sink.take() else { return Ok(()) };
        loop {
            let due = state.written;
            let Some(packet) = state.waiting.remove(&due).filter(|_| state.failure.is_none()) else { break };
            drop(state);
            packet.iter().try_for_each(|bytes| sink.write(bytes))?;
            let written = due + packet.len() as u32;
            on_written(written);
            state = self.lock();
            state.written = written;
            state.spare.push(packet);
            self.changed.notify_all();
        }
        state.sink = Some(sink);
        Ok(())
    }

    fn fail(&self, failure: Error) {
        self.lock().failure.get_or_insert(failure);
        self.changed.notify_all();
    }
}

/// Releases the other workers if one panics, as it would in the caller's progress function.
struct StopOnPanic<'a, 'b>(&'a Queue<'b>);

impl Drop for StopOnPanic<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.fail(Error::failed("a drawing thread panicked"));
        }
    }
}
