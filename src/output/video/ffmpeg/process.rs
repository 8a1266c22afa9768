//! Finds, starts and ends the ffmpeg program.

use std::io::{self, BufRead, BufReader};
use std::process::{ChildStderr, ChildStdin, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use ffmpeg_sidecar::child::FfmpegChild;
use ffmpeg_sidecar::command::FfmpegCommand;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};

/// When ffmpeg fails, this many of the last lines that it printed are shown.
const LINES_SHOWN: usize = 20;
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Checks that ffmpeg is installed with this encoder. The error says in words why it cannot be used.
pub fn probe_ffmpeg(encoder: &str) -> Result<(), String> {
    let mut command = FfmpegCommand::new();
    let listing = command.args(["-hide_banner", "-encoders"]).as_inner_mut().stdin(Stdio::null()).output();
    let listing = listing.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => "ffmpeg is not installed, or not on the PATH".to_owned(),
        _ => format!("ffmpeg cannot be run: {cause}"),
    })?;
    if !listing.status.success() {
        return Err(format!("ffmpeg does not work: {}", String::from_utf8_lossy(&listing.stderr).trim()));
    }
    let names_encoder = |line: &str| line.split_whitespace().nth(1) == Some(encoder);
    if !String::from_utf8_lossy(&listing.stdout).lines().any(names_encoder) {
        return Err(format!("this ffmpeg was built without {encoder}"));
    }
    Ok(())
}

/// Runs ffmpeg to its end. `feed` is given its standard input, and returns whether ffmpeg took everything.
pub fn run(
    command: &mut FfmpegCommand,
    cancel: Cancel,
    feed: impl FnOnce(ChildStdin) -> Result<bool>,
) -> Result<()> {
    let mut child =
        command.spawn().map_err(|cause| Error::failed(format!("ffmpeg cannot be run: {cause}")))?;
    let stdin = child.take_stdin();
    // Its messages are read all along, since ffmpeg would stop once their pipe was full.
    let messages = child.take_stderr().map(|stderr| thread::spawn(move || last_lines(stderr)));
    let process = Process(Mutex::new(child));
    let feed_and_wait = || -> Result<_> {
        let is_fed = stdin.map_or(Ok(false), feed)?;
        Ok((is_fed, process.wait()?))
    };
    let (is_fed, status) = cancel.run_with_interrupt(feed_and_wait, || process.kill())?;
    // Ctrl-C reaches ffmpeg too, and its complaint would hide the real cause.
    cancel.check()?;
    // Only the exit status says whether the file is good.
    if is_fed && status.success() {
        return Ok(());
    }
    let lines = messages.and_then(|reader| reader.join().ok()).unwrap_or_default();
    let indented: String = lines.iter().map(|line| format!("\n  {line}")).collect();
    Err(Error::failed(format!("ffmpeg stopped before the film was written ({status}){indented}")))
}

/// A running ffmpeg, which is killed when this is dropped.
struct Process(Mutex<FfmpegChild>);

impl Process {
    fn child(&self) -> MutexGuard<'_, FfmpegChild> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn kill(&self) {
        _ = self.child().kill();
    }

    /// Polls instead of holding the lock, so that another thread can kill the process meanwhile.
    fn wait(&self) -> Result<ExitStatus> {
        loop {
            let status = self.child().as_inner_mut().try_wait();
            match status.map_err(|cause| Error::failed(format!("ffmpeg was lost: {cause}")))? {
                Some(status) => return Ok(status),
                None => thread::sleep(EXIT_POLL_INTERVAL),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        _ = self.child().wait();
    }
}

/// Reads to the end, and keeps the last `LINES_SHOWN` lines. A line that repeats is kept once.
fn last_lines(stderr: ChildStderr) -> Vec<String> {
    let mut lines = Vec::new();
    for line in BufReader::new(stderr).split(b'\n').map_while(io::Result::ok) {
        lines.push(String::from_utf8_lossy(&line).trim_end().to_owned());
        lines.dedup();
        lines.drain(..lines.len().saturating_sub(LINES_SHOWN));
    }
    lines
}
