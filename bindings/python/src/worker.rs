//! Runs the library's work without the GIL, on other threads, while the calling thread listens for Ctrl-C.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(40);
/// As much as the command line's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// A forked child has none of its parent's threads, so in place of rayon's global pool, each process makes its own.
fn pool() -> PyResult<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((owner, pool)) = &*kept
        && *owner == process::id()
    {
        return Ok(Arc::clone(pool));
    }
    let built = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = Arc::new(built.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?);
    // Dropping the parent's would take locks that its threads may have held.
    std::mem::forget(kept.replace((process::id(), Arc::clone(&pool))));
    Ok(pool)
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> PyResult<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
    Ok(())
}

/// For work of a few milliseconds.
pub fn run_briefly<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = pool()?;
    Ok(py.detach(|| pool.install(work)))
}

/// For work that cannot be stopped, and writes nothing. After Ctrl-C it runs on to its end, unheeded.
pub fn run<T: Send + 'static>(py: Python, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    let pool = pool()?;
    let (sender, receiver) = mpsc::channel();
    spawn(move || _ = sender.send(pool.install(work)))?;
    receive(py, &Mutex::new(receiver), || Ok(()))?.ok_or_else(crashed)
}

/// For work that stops when its flag is set. That happens on Ctrl-C, or if `while_waiting` fails. It is then waited for, so that
/// it leaves no half-written file.
pub fn run_cancellable<T: Send + 'static>(
    py: Python,
    while_waiting: impl Fn() -> PyResult<()>,
    work: impl FnOnce(&AtomicBool) -> T + Send + 'static,
) -> PyResult<T> {
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_cancelled);
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    spawn(move || _ = sender.send(work(&flag)))?;
    let received = receive(py, &receiver, while_waiting);
    if received.is_err() {
        is_cancelled.store(true, Ordering::Relaxed);
        py.detach(|| _ = receiver.lock().unwrap_or_else(PoisonError::into_inner).recv());
    }
    received?.ok_or_else(crashed)
}

/// The next value. `None` once the sender has gone.
pub fn receive<T: Send>(
    py: Python,
    receiver: &Mutex<Receiver<T>>,
    while_waiting: impl Fn() -> PyResult<()>,
) -> PyResult<Option<T>> {
    loop {
        py.check_signals()?;
        match py
            .detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_INTERVAL))
        {
            Ok(value) => return Ok(Some(value)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => while_waiting()?,
        }
    }
}

pub fn crashed() -> PyErr {
    PyRuntimeError::new_err("rigreel has a fault, and stopped; its message is on standard error")
}
