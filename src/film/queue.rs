//! Hands batches of frames out to workers, and gives what they encode to the sink in order.
//!
//! There is no writer thread: whoever finishes the batch that is due writes it, and any that were waiting behind it.
//! A fixed number of buffers bounds memory, and holds the workers back when the sink is slow.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::base::error::{Error, Result};
use crate::output::{Interrupt, Sink};

/// The bytes of each encoded frame of one batch. Its memory is used again for later batches.
pub type BatchBuffer = Vec<Vec<u8>>;

pub struct BatchQueue<'a> {
    state: Mutex<State<'a>>,
    /// Signalled when a buffer is freed, and when a worker fails.
    changed: Condvar,
    interrupt: Interrupt,
    frame_count: u32,
    batch_length: u32,
}

struct State<'a> {
    /// `None` while a worker is writing to it.
    sink: Option<&'a mut dyn Sink>,
    free_buffers: Vec<BatchBuffer>,
    /// Encoded batches that are not yet written, by their first frames.
    waiting: BTreeMap<u32, BatchBuffer>,
    frames_claimed: u32,
    frames_written: u32,
    first_error: Option<Error>,
}

impl<'a> BatchQueue<'a> {
    pub fn new(sink: &'a mut dyn Sink, frame_count: u32, batch_length: u32, buffers: usize) -> Self {
        let interrupt = sink.interrupt();
        let state = State {
            sink: Some(sink),
            free_buffers: vec![BatchBuffer::new(); buffers],
            waiting: BTreeMap::new(),
            frames_claimed: 0,
            frames_written: 0,
            first_error: None,
        };
        Self { state: Mutex::new(state), changed: Condvar::new(), interrupt, frame_count, batch_length }
    }

    /// Waits for the next batch's frames and a buffer. `None` once all are claimed, or a worker has failed.
    ///
    /// The two are taken together, so the batch that is due always has a buffer.
    pub fn claim(&self) -> Option<(Range<u32>, BatchBuffer)> {
        let is_over = |state: &State| state.first_error.is_some() || state.frames_claimed == self.frame_count;
        let must_wait = |state: &mut State| !is_over(state) && state.free_buffers.is_empty();
        let mut state = self.changed.wait_while(self.lock(), must_wait).ok()?;
        if is_over(&state) {
            return None;
        }
        let batch = state.frames_claimed..self.frame_count.min(state.frames_claimed + self.batch_length);
        state.frames_claimed = batch.end;
        Some((batch, state.free_buffers.pop()?))
    }

    /// Takes an encoded batch, and writes every batch that is due, unless another worker is doing so.
    ///
    /// After each, `on_written` is called with the number of frames that have been written in all.
    pub fn deliver(&self, first_frame: u32, buffer: BatchBuffer, on_written: impl Fn(u32)) -> Result<()> {
        let mut state = self.lock();
        state.waiting.insert(first_frame, buffer);
        let Some(sink) = state.sink.take() else { return Ok(()) };
        while state.first_error.is_none() {
            let due = state.frames_written;
            let Some(buffer) = state.waiting.remove(&due) else { break };
            // The other workers go on claiming and delivering while this one writes.
            drop(state);
            for bytes in &buffer {
                sink.write(bytes)?;
            }
            let frames_written = due + buffer.len() as u32;
            on_written(frames_written);
            state = self.lock();
            state.frames_written = frames_written;
            state.free_buffers.push(buffer);
            self.changed.notify_all();
        }
        state.sink = Some(sink);
        Ok(())
    }

    /// Stops every worker at its next claim, or where its encoder waits. Only the first error is kept.
    pub fn fail(&self, error: Error) {
        self.lock().first_error.get_or_insert(error);
        (self.interrupt)();
        self.changed.notify_all();
    }

    /// Whether every worker succeeded.
    pub fn into_result(self) -> Result<()> {
        self.lock().first_error.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Releases the other workers if the one that holds this panics, as it might in the caller's progress function.
pub struct FailOnPanic<'a, 'b>(pub &'a BatchQueue<'b>);

impl Drop for FailOnPanic<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.fail(Error::failed("a drawing thread panicked"));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::output::FrameEncoder;

    struct InterruptedSink(Arc<AtomicBool>);

    impl Sink for InterruptedSink {
        fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
            unreachable!("the queue makes no encoders")
        }

        fn interrupt(&self) -> Interrupt {
            let flag = Arc::clone(&self.0);
            Box::new(move || flag.store(true, Ordering::Relaxed))
        }

        fn write(&mut self, _: &[u8]) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_workers_panic_interrupts_the_encoders_and_is_the_error_that_is_kept() {
        let flag = Arc::new(AtomicBool::new(false));
        let mut sink = InterruptedSink(Arc::clone(&flag));
        let queue = BatchQueue::new(&mut sink, 10, 1, 4);
        let panic_while_working = || {
            let _guard = FailOnPanic(&queue);
            panic!("on purpose");
        };
        assert!(thread::scope(|scope| scope.spawn(panic_while_working).join()).is_err());
        assert!(flag.load(Ordering::Relaxed) && queue.claim().is_none());
        queue.fail(Error::failed("an encoder was interrupted"));
        assert!(queue.into_result().unwrap_err().to_string().contains("panicked"));
    }
}
