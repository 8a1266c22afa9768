//! Lets each thread code its own frame while the frame before is still being coded on another.
//!
//! A frame's bands are published one by one, and the next frame waits only for those that its vectors can reach. What
//! is coded never depends on who waits for whom, so the bytes are the same with any number of threads.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::band::Band;
use crate::base::error::{Error, Result};

/// A thread that has caught up lets the frame before get this many bands ahead, or it would be woken for each one.
const HEAD_START: usize = 6;

/// The frames that are being coded or predicted from.
pub struct Chain {
    /// In macroblocks.
    pub columns: usize,
    pub rows: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    frames: BTreeMap<u32, Arc<Frame>>,
    spare_bands: Vec<Band>,
    is_abandoned: bool,
}

/// A band is `None` if the film was abandoned before it was coded.
pub struct Frame(Box<[OnceLock<Option<Band>>]>);

impl Chain {
    pub fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows, state: Mutex::default() }
    }

    /// The frame's own encoder and the next frame's both ask for it, in either order.
    pub fn frame(&self, index: u32) -> Result<Arc<Frame>> {
        let mut state = self.lock();
        if state.is_abandoned {
            return Err(abandoned());
        }
        let empty = || Arc::new(Frame((0..self.rows).map(|_| OnceLock::new()).collect()));
        Ok(Arc::clone(state.frames.entry(index).or_insert_with(empty)))
    }

    /// A band that holds stale values.
    pub fn spare_band(&self) -> Band {
        let spare = self.lock().spare_bands.pop();
        spare.unwrap_or_else(|| Band::new(self.columns))
    }

    /// Forgets a frame, once the one after it has been coded, and keeps its memory.
    pub fn release(&self, index: u32) {
        let mut state = self.lock();
        if let Some(Frame(bands)) = state.frames.remove(&index).and_then(Arc::into_inner) {
            state.spare_bands.extend(bands.into_iter().rev().filter_map(|band| band.into_inner().flatten()));
        }
    }

    /// Makes all that waits for a band fail, now and from now on.
    pub fn abandon(&self) {
        let mut state = self.lock();
        state.is_abandoned = true;
        for band in state.frames.values().flat_map(|frame| &frame.0) {
            _ = band.set(None);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Frame {
    pub fn publish(&self, row: usize, band: Band) -> Result<&Band> {
        self.0[row].get_or_init(|| Some(band)).as_ref().ok_or_else(abandoned)
    }

    pub fn wait_for(&self, row: usize) -> Result<&Band> {
        if self.0[row].get().is_none() {
            self.0[(row + HEAD_START).min(self.0.len() - 1)].wait();
        }
        self.0[row].wait().as_ref().ok_or_else(abandoned)
    }
}

/// Nobody sees this, since the failure that caused it is reported.
fn abandoned() -> Error {
    Error::failed("an earlier frame was not coded")
}
