//! Finds, starts and ends the ffmpeg program.

use std::io::{BufRead, BufReader};
use std::process::{ChildStdin, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use ffmpeg_sidecar::child::FfmpegChild;
use ffmpeg_sidecar::command::FfmpegCommand;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};

/// Of what ffmpeg prints, this many of the last lines are shown when it fails.
const LINES_SHOWN: usize = 20;

/// Whether ffmpeg is installed with this encoder, and if not, why not.
pub fn probe(encoder: &str) -> Result<(), String> {
    let mut command = FfmpegCommand::new();
    let listing = command.args(["-hide_banner", "-encoders"]).as_inner_mut().stdin(Stdio::null()).output();
    let listing = listing.map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => "ffmpeg is not installed, or not on the PATH".to_owned(),
        _ => format!("ffmpeg cannot be run: {cause}"),
    })?;
    if !listing.status.success() {
        return Err(format!("ffmpeg does not work: {}", String::from_utf8_lossy(&listing.stderr).trim()));
    }
    let names_it = |line: &str| line.split_whitespace().nth(1) == Some(encoder);
    let listed = String::from_utf8_lossy(&listing.stdout).lines().any(names_it);
    listed.then_some(()).ok_or_else(|| format!("this ffmpeg was built without {encoder}"))
}

/// No ffmpeg outlives this.
struct Running(Mutex<FfmpegChild>);

impl Running {
    fn child(&self) -> MutexGuard<'_, FfmpegChild> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Without holding the lock, so that it can be killed meanwhile.
    fn wait(&self) -> Result<std::process::ExitStatus> {
        loop {
            let status = self.child().as_inner_mut().try_wait();
            match status.map_err(|cause| Error::failed(format!("ffmpeg was lost: {cause}")))? {
                Some(status) => return Ok(status),
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child().kill();
        _ = self.child().wait();
    }
}

/// Runs ffmpeg to its end. `feed` is given its input, and says whether it took everything.
pub fn run(
    command: &mut FfmpegCommand,
    cancel: Cancel,
    feed: impl FnOnce(ChildStdin) -> Result<bool>,
) -> Result<()> {
    let mut child =
        command.spawn().map_err(|cause| Error::failed(format!("ffmpeg cannot be run: {cause}")))?;
    let (input, messages) = (child.take_stdin(), child.take_stderr().map(last_lines));
    let running = Running(Mutex::new(child));
    let (is_fed, status) = cancel.guard(
        || _ = running.child().kill(),
        || Ok::<_, Error>((input.map_or(Ok(false), feed)?, running.wait()?)),
    )?;
    // Ctrl-C reaches ffmpeg too, and its complaint would hide the real cause.
    cancel.check()?;
    // Only the exit status says whether the file is good.
    if is_fed && status.success() {
        return Ok(());
    }
    let lines = messages.and_then(|thread| thread.join().ok()).unwrap_or_default();
    let said: String = lines.iter().map(|line| format!("\n  {line}")).collect();
    Err(Error::failed(format!("ffmpeg stopped before the film was written ({status}){said}")))
}

/// Reads all along, since ffmpeg would stop once that pipe was full.
fn last_lines(stderr: std::process::ChildStderr) -> JoinHandle<Vec<String>> {
    std::thread::spawn(move || {
        let mut lines = Vec::new();
        for line in BufReader::new(stderr).split(b'\n').map_while(std::io::Result::ok) {
            lines.push(String::from_utf8_lossy(&line).trim_end().to_owned());
            lines.dedup();
            lines.drain(..lines.len().saturating_sub(LINES_SHOWN));
        }
        lines
    })
}
