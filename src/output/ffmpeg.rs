//! mp4 and WebM through an installed ffmpeg, which is piped finished YUV frames.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{ChildStdin, Stdio};
use std::thread::JoinHandle;

use ffmpeg_sidecar::child::FfmpegChild;
use ffmpeg_sidecar::command::FfmpegCommand;

use super::yuv::YuvPacker;
use super::{Packer, Sink, Spec, Staging};
use crate::error::{Error, Result};
use crate::sound::{self, Excerpt};

/// Of what ffmpeg prints, this many of the last lines are shown when it fails.
const LINES_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    H264,
    Vp9,
}

impl Codec {
    pub fn encoder_name(self) -> &'static str {
        match self {
            Self::H264 => "libx264",
            Self::Vp9 => "libvpx-vp9",
        }
    }

    /// `docs/performance.md` has the measurements behind these. The cap on x264's quantiser keeps a busy picture
    /// from being given less quality than a calm one.
    fn options(self, crf: u8) -> String {
        match self {
            Self::H264 => {
                format!(
                    "-crf {crf} -qmax {} -preset superfast -tune psnr -bf 0 -movflags +faststart -f mp4",
                    crf + 2
                )
            }
            Self::Vp9 => format!("-crf {crf} -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 -f webm"),
        }
    }

    /// Whether ffmpeg is installed with this encoder, and if not, why not.
    pub fn probe(self) -> Result<(), String> {
        let mut command = FfmpegCommand::new();
        let listing =
            command.args(["-hide_banner", "-encoders"]).as_inner_mut().stdin(Stdio::null()).output();
        let listing = listing.map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => "ffmpeg is not installed, or not on the PATH".to_owned(),
            _ => format!("ffmpeg cannot be run: {cause}"),
        })?;
        if !listing.status.success() {
            return Err(format!("ffmpeg does not work: {}", String::from_utf8_lossy(&listing.stderr).trim()));
        }
        let names_it = |line: &str| line.split_whitespace().nth(1) == Some(self.encoder_name());
        let listed = String::from_utf8_lossy(&listing.stdout).lines().any(names_it);
        listed.then_some(()).ok_or_else(|| format!("this ffmpeg was built without {}", self.encoder_name()))
    }
}

/// As bare floats, in the staging's second file.
fn write_sound(sound: Excerpt, staging: &Staging) -> std::io::Result<()> {
    let (mut file, mut block) = (BufWriter::new(std::fs::File::create(staging.path(1))?), [[0.0; 2]; 4800]);
    for done in (0..sound.length).step_by(block.len()) {
        let block = &mut block[..(sound.length - done).min(4800)];
        sound.track.mix(sound.first + done as i64, block);
        block.as_flattened().iter().try_for_each(|sample| file.write_all(&sample.to_le_bytes()))?;
    }
    file.flush()
}

pub struct FfmpegSink {
    spec: Spec,
    child: FfmpegChild,
    input: Option<ChildStdin>,
    /// Reads standard error all along, since ffmpeg would stop once that pipe was full.
    messages: Option<JoinHandle<Vec<String>>>,
}

impl FfmpegSink {
    pub fn start(
        spec: Spec,
        codec: Codec,
        crf: u8,
        threads: Option<usize>,
        sound: Option<Excerpt>,
        staging: &Staging,
    ) -> Result<Self> {
        // Given for the input as well, or newer versions convert the colours again.
        const COLOUR: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
        let colour =
            format!("-pix_fmt {} {COLOUR}", if spec.is_transparent { "yuva420p" } else { "yuv420p" });
        let (size, (second, frame)) = (spec.even_size(), spec.time_base());
        let file = |index| OsString::from_iter(["file:".as_ref(), staging.path(index).as_os_str()]);
        let mut command = FfmpegCommand::new();
        let input = format!(
            "-hide_banner -nostats -loglevel error -y -f rawvideo {colour} -s {size} -framerate {second}/{frame} -i pipe:0"
        );
        command.args(input.split_whitespace());
        if let Some(sound) = sound {
            write_sound(sound, staging).map_err(|cause| staging.failure(cause))?;
            command.args(format!("-f f32le -ar {} -ac 2 -i", sound::RATE).split_whitespace()).arg(file(1));
            command.args(["-c:a", if codec == Codec::H264 { "aac" } else { "libopus" }, "-b:a", "160k"]);
        }
        let (name, threads) = (codec.encoder_name(), threads.unwrap_or(0));
        let output = format!(
            "-c:v {name} -threads {threads} {colour} -chroma_sample_location center {}",
            codec.options(crf)
        );
        command.args(output.split_whitespace()).arg(file(0));
        let mut child =
            command.spawn().map_err(|cause| Error::failed(format!("ffmpeg cannot be run: {cause}")))?;

        let messages = child.take_stderr().map(|stderr| {
            std::thread::spawn(move || {
                let mut lines = Vec::new();
                for line in BufReader::new(stderr).split(b'\n').map_while(std::io::Result::ok) {
                    lines.push(String::from_utf8_lossy(&line).trim_end().to_owned());
                    lines.drain(..lines.len().saturating_sub(LINES_SHOWN));
                }
                lines
            })
        });
        Ok(Self { spec, input: child.take_stdin(), child, messages })
    }

    /// Ends the input and waits. Only the exit status says whether the file is good.
    fn close(&mut self, took_every_frame: bool) -> Result<()> {
        self.input = None;
        let status = self.child.wait().map_err(|cause| Error::failed(format!("ffmpeg was lost: {cause}")))?;
        if status.success() && took_every_frame {
            return Ok(());
        }
        let lines = self.messages.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        let said: String = lines.iter().map(|line| format!("\n  {line}")).collect();
        Err(Error::failed(format!("ffmpeg stopped before the film was written ({status}){said}")))
    }
}

impl Sink for FfmpegSink {
    fn packer(&self) -> Box<dyn Packer> {
        Box::new(YuvPacker::new(&self.spec))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self.input.as_mut().map(|input| input.write_all(bytes)) {
            Some(Ok(())) => Ok(()),
            _ => self.close(false),
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.close(true)
    }
}

/// No ffmpeg outlives a failed film. Both calls do nothing once it has been waited for.
impl Drop for FfmpegSink {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
