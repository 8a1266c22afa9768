//! An iterator over a film's frames, which are drawn in parallel a little ahead of it.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use rigreel::Scene;

use crate::errors::raised;
use crate::options::FilmOptions;
use crate::picture::{Pixels, array};
use crate::worker;

/// The frames that wait for Python take about this many bytes, or are one.
const WAITING_BYTES: usize = 4 << 20;

/// `None` says that the film is whole.
type Message = PyResult<Option<Vec<u8>>>;

/// When it is dropped, the drawing fails at its next frame, and its threads end.
#[pyclass(module = "rigreel._native")]
pub struct Frames {
    /// `None` after the last frame, or an error.
    receiver: Option<Mutex<Receiver<Message>>>,
    size: (u32, u32),
    remaining: usize,
}

impl Frames {
    pub fn start(py: Python, scene: Arc<Scene>, options: FilmOptions) -> PyResult<Self> {
        let remaining = worker::run_briefly(py, || options.film(&scene)?.times().map_err(raised))??.len();
        let size = scene.size();
        let frame_bytes = 4 * size.0 as usize * size.1 as usize;
        let (sender, receiver) = mpsc::sync_channel((WAITING_BYTES / frame_bytes).max(1));
        worker::spawn(move || {
            let writer = FrameWriter { sender: sender.clone(), frame: Vec::new(), frame_bytes };
            let written = options.film(&scene).and_then(|film| film.write_raw(writer).map_err(raised));
            _ = sender.send(written.map(|_| None));
        })?;
        Ok(Self { receiver: Some(Mutex::new(receiver)), size, remaining })
    }
}

#[pymethods]
impl Frames {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Pixels<'py>>> {
        let Some(receiver) = &self.receiver else { return Ok(None) };
        match worker::receive(py, receiver, || Ok(()))?.unwrap_or_else(|| Err(worker::crashed())) {
            Ok(Some(rgba)) => {
                self.remaining -= 1;
                array(py, rgba, self.size).map(Some)
            }
            last => {
                (self.receiver, self.remaining) = (None, 0);
                last.map(|_| None)
            }
        }
    }

    fn __len__(&self) -> usize {
        self.remaining
    }
}

/// Cuts the stream of raw pixels into frames.
struct FrameWriter {
    sender: SyncSender<Message>,
    frame: Vec<u8>,
    frame_bytes: usize,
}

impl Write for FrameWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(self.frame_bytes - self.frame.len());
        self.frame.extend_from_slice(&bytes[..taken]);
        if self.frame.len() == self.frame_bytes {
            let frame = std::mem::take(&mut self.frame);
            self.sender.send(Ok(Some(frame))).map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
