//! mp4 and WebM through an installed ffmpeg, which is piped finished YUV frames.

mod process;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ChildStdin;

use ffmpeg_sidecar::command::FfmpegCommand;
pub use process::probe_ffmpeg;
#[cfg(target_os = "linux")]
use rustix::pipe::fcntl_setpipe_size;

use super::yuv::YuvEncoder;
use super::{MAX_QUANTISER, Ticks};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::output::{AtomicFile, FilmSpec, FrameEncoder, Sink};
use crate::sound::{Pcm, RATE};

const BT709: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
/// An mp4 with its index first, so that it can play while it downloads.
const MP4: &str = "-movflags +faststart -f mp4";
const FOR_ANY_SCALE: &str = "-preset superfast -partitions none -weightp 0 -bf 0";
/// Edges are then sharp and move by whole pixels, so deblocking, 8×8 transforms and fractions of a pixel gain nothing.
/// Chroma is as sharp as luma, and is worth more bits.
const FOR_EVEN_SCALES: &str = "-preset ultrafast -x264-params cabac=1:chroma-qp-offset=-2";
/// A request to cancel is noticed each time that this much sound has been mixed.
const SOUND_STEP_BYTES: u64 = 1 << 20;

/// A video codec, which also decides the container and the codec of the sound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    /// In an mp4, with AAC.
    H264,
    /// In a WebM, with Opus.
    Vp9,
}

impl Codec {
    /// ffmpeg's name for the encoder.
    pub fn encoder_name(self) -> &'static str {
        match self {
            Self::H264 => "libx264",
            Self::Vp9 => "libvpx-vp9",
        }
    }

    fn sound_arguments(self) -> &'static str {
        match self {
            Self::H264 => "-c:a aac -b:a 160k",
            Self::Vp9 => "-c:a libopus -b:a 160k",
        }
    }
}

#[derive(Clone, Copy)]
pub struct FfmpegOptions {
    pub codec: Codec,
    /// From 0, the best quality, to 51.
    pub crf: u8,
    /// Whether to take the quickest settings.
    pub is_draft: bool,
    /// `None` leaves the number to ffmpeg.
    pub threads: Option<usize>,
}

impl FfmpegOptions {
    /// `docs/performance.md` has the measurements behind these. The cap on x264's quantiser keeps a busy picture
    /// from being given less quality than a calm one. `join` counts on there being no B-frames.
    fn video_arguments(self, spec: &FilmSpec) -> String {
        let crf = self.crf;
        // x264 takes 0 to mean lossless, which needs the High 4:4:4 profile. Common players refuse that.
        let lossy_crf = crf.max(1);
        match self.codec {
            Codec::H264 if self.is_draft => format!("-qp {lossy_crf} -preset ultrafast {MP4}"),
            Codec::H264 => {
                let rate = if spec.is_enlarged_by_multiple_of(4) {
                    // At this scale, the look ahead that a crf needs would take a sixth of the time.
                    format!("-qp {}", MAX_QUANTISER.min(lossy_crf + 3))
                } else {
                    format!("-crf {lossy_crf} -qmax {}", lossy_crf + 2)
                };
                let tools = if spec.is_enlarged_by_multiple_of(2) { FOR_EVEN_SCALES } else { FOR_ANY_SCALE };
                format!("{rate} -tune psnr {tools} {MP4}")
            }
            Codec::Vp9 => {
                let speed = if self.is_draft { 8 } else { 6 };
                format!("-crf {crf} -b:v 0 -deadline realtime -cpu-used {speed} -row-mt 1 -f webm")
            }
        }
    }
}

pub struct FfmpegSink {
    spec: FilmSpec,
    pipe: ChildStdin,
    is_pipe_broken: bool,
}

impl FfmpegSink {
    /// Fills `output` with the frames that `render` puts in the sink.
    pub fn encode(
        spec: FilmSpec,
        options: FfmpegOptions,
        sound: Option<Pcm>,
        output: &AtomicFile,
        cancel: Cancel,
        render: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut command = encoding_command(spec, options, sound, output, cancel)?;
        process::run(&mut command, cancel, |pipe| {
            // A pipe of the usual 64 KiB would wake each side several times a frame.
            #[cfg(target_os = "linux")]
            let _ = fcntl_setpipe_size(&pipe, 1 << 20);
            let mut sink = Self { spec, pipe, is_pipe_broken: false };
            let rendered = render(&mut sink);
            // ffmpeg's own messages say more than the error of a broken pipe does.
            if sink.is_pipe_broken {
                return Ok(false);
            }
            rendered.map(|()| true)
        })
    }
}

impl Sink for FfmpegSink {
    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(YuvEncoder::new(&self.spec))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.pipe.write_all(bytes);
        self.is_pipe_broken |= written.is_err();
        written.map_err(Error::failed)
    }
}

/// Fills `output` with the frames of `silent_mp4`, copied, and with `sound`.
pub fn add_aac_sound(silent_mp4: &Path, sound: Pcm, output: &AtomicFile, cancel: Cancel) -> Result<()> {
    let mut command = quiet_command();
    command.arg("-i").arg(file_url(silent_mp4));
    add_sound_input(&mut command, sound, Codec::H264, output, cancel)?;
    add_arguments(&mut command, &format!("-c:v copy {MP4}"));
    command.arg(file_url(&output.hidden_path()));
    process::run(&mut command, cancel, |_| Ok(true))
}

/// The command that encodes frames from its standard input.
fn encoding_command(
    spec: FilmSpec,
    options: FfmpegOptions,
    sound: Option<Pcm>,
    output: &AtomicFile,
    cancel: Cancel,
) -> Result<FfmpegCommand> {
    let pixel_format = if spec.is_transparent { "yuva420p" } else { "yuv420p" };
    // Given for the input as well as the output, or newer versions convert the colours again.
    let colour = format!("-pix_fmt {pixel_format} {BT709}");
    let size = spec.even_size();
    let frame = Ticks::of_frame(spec.fps);
    let rate = format!("{}/{}", frame.per_second, frame.count);

    let mut command = quiet_command();
    if sound.is_some() {
        // With two inputs, ffmpeg 5 queues eight raw frames. With one, this option would add a slow queue.
        add_arguments(&mut command, "-thread_queue_size 4");
    }
    add_arguments(&mut command, &format!("-f rawvideo {colour} -s {size} -framerate {rate} -i pipe:0"));
    if let Some(sound) = sound {
        add_sound_input(&mut command, sound, options.codec, output, cancel)?;
    }
    if options.is_draft && options.codec == Codec::H264 {
        // The AAC encoder's best search takes longer than a draft's frames do.
        add_arguments(&mut command, "-aac_coder fast");
    }
    let encoder = options.codec.encoder_name();
    let threads = options.threads.unwrap_or(0);
    add_arguments(
        &mut command,
        &format!("-c:v {encoder} -threads {threads} {colour} -chroma_sample_location center"),
    );
    add_arguments(&mut command, &options.video_arguments(&spec));
    command.arg(file_url(&output.hidden_path()));
    Ok(command)
}

/// A command that prints only errors.
fn quiet_command() -> FfmpegCommand {
    let mut command = FfmpegCommand::new();
    // Without `-xerror`, ffmpeg 5 exits with 0 when the disk fills as it ends the file.
    add_arguments(&mut command, "-hide_banner -nostats -loglevel error -xerror -y");
    command
}

/// Writes `sound` to a scratch file of `output`, and has the command read and encode it.
fn add_sound_input(
    command: &mut FfmpegCommand,
    mut sound: Pcm,
    codec: Codec,
    output: &AtomicFile,
    cancel: Cancel,
) -> Result<()> {
    let path = output.scratch_path("sound");
    let mut file = File::create(&path).map_err(|cause| output.failure(cause))?;
    let mut copy_step = || io::copy(&mut sound.bytes.by_ref().take(SOUND_STEP_BYTES), &mut file);
    while copy_step().map_err(|cause| output.failure(cause))? > 0 {
        cancel.check()?;
    }
    add_arguments(command, &format!("-f s16le -ar {RATE} -ac 2 -i"));
    command.arg(file_url(&path));
    add_arguments(command, codec.sound_arguments());
    Ok(())
}

/// `arguments` are split at spaces, so they must hold no path.
fn add_arguments(command: &mut FfmpegCommand, arguments: &str) {
    command.args(arguments.split_whitespace());
}

/// Keeps ffmpeg from taking any part of a path for the name of a protocol.
fn file_url(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}
