//! mp4 and WebM through an installed ffmpeg, which is piped finished YUV frames.

mod process;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ChildStdin;

use ffmpeg_sidecar::command::FfmpegCommand;
pub use process::probe;

use super::yuv::YuvPacker;
use super::{AtomicFile, Packer, Sink, Spec, time_base};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::sound::{self, Pcm};

/// Of the staging's files.
const SOUND: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    H264,
    Vp9,
}

#[derive(Clone, Copy)]
pub struct Quality {
    pub crf: u8,
    pub is_draft: bool,
    /// `None` leaves it to ffmpeg.
    pub threads: Option<usize>,
}

impl Codec {
    pub fn encoder_name(self) -> &'static str {
        match self {
            Self::H264 => "libx264",
            Self::Vp9 => "libvpx-vp9",
        }
    }

    /// `docs/performance.md` has the measurements behind these. The cap on x264's quantiser keeps a busy picture
    /// from being given less quality than a calm one. `join` counts on there being no B-frames.
    fn options(self, Quality { crf, is_draft, .. }: Quality) -> String {
        match self {
            Self::H264 if is_draft => {
                format!("-qp {} -preset ultrafast -movflags +faststart -f mp4", crf.max(1))
            }
            Self::H264 => {
                format!(
                    "-crf {crf} -qmax {} -partitions none -weightp 0 -preset superfast -tune psnr -bf 0 -movflags +faststart -f mp4",
                    crf + 2
                )
            }
            Self::Vp9 => {
                let haste = if is_draft { 8 } else { 6 };
                format!("-crf {crf} -b:v 0 -deadline realtime -cpu-used {haste} -row-mt 1 -f webm")
            }
        }
    }

    fn sound_options(self) -> &'static str {
        match self {
            Self::H264 => "-c:a aac -b:a 160k",
            Self::Vp9 => "-c:a libopus -b:a 160k",
        }
    }
}

fn command() -> FfmpegCommand {
    let mut command = FfmpegCommand::new();
    // Without `-xerror`, ffmpeg 5 exits with 0 when the disk fills as it ends the file.
    command.args(["-hide_banner", "-nostats", "-loglevel", "error", "-xerror", "-y"]);
    command
}

fn file(staging: &AtomicFile, index: u32) -> OsString {
    OsString::from_iter(["file:".as_ref(), staging.path(index).as_os_str()])
}

fn take_sound(command: &mut FfmpegCommand, mut sound: Pcm, codec: Codec, staging: &AtomicFile) -> Result<()> {
    let written =
        std::fs::File::create(staging.path(SOUND)).and_then(|mut to| io::copy(&mut sound.bytes, &mut to));
    written.map_err(|cause| staging.failure(cause))?;
    command
        .args(format!("-f s16le -ar {} -ac 2 -i", sound::RATE).split_whitespace())
        .arg(file(staging, SOUND));
    command.args(codec.sound_options().split_whitespace());
    Ok(())
}

/// Makes the staging's mp4 from the silent one that is its `silent`th file.
pub fn add_sound(silent: u32, sound: Pcm, staging: &AtomicFile, cancel: Cancel) -> Result<()> {
    let mut command = command();
    command.arg("-i").arg(file(staging, silent));
    take_sound(&mut command, sound, Codec::H264, staging)?;
    command.args("-c:v copy -movflags +faststart -f mp4".split_whitespace()).arg(file(staging, 0));
    process::run(&mut command, cancel, |_| Ok(true))
}

pub struct FfmpegSink {
    spec: Spec,
    input: ChildStdin,
    is_broken: bool,
}

impl FfmpegSink {
    /// Makes the staging's file of the frames that `fill` puts in the sink.
    pub fn encode(
        spec: Spec,
        (codec, quality): (Codec, Quality),
        sound: Option<Pcm>,
        staging: &AtomicFile,
        cancel: Cancel,
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // Given for the input as well, or newer versions convert the colours again.
        const COLOUR: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
        let colour =
            format!("-pix_fmt {} {COLOUR}", if spec.is_transparent { "yuva420p" } else { "yuv420p" });
        let (size, (second, frame)) = (spec.even_size(), time_base(spec.fps));
        let mut command = command();
        command.args(
            format!("-f rawvideo {colour} -s {size} -framerate {second}/{frame} -i pipe:0")
                .split_whitespace(),
        );
        sound.map_or(Ok(()), |sound| take_sound(&mut command, sound, codec, staging))?;
        // Its best search takes longer than a draft's frames do.
        command.args(["-aac_coder", "fast"].into_iter().filter(|_| quality.is_draft && codec == Codec::H264));
        let (name, threads) = (codec.encoder_name(), quality.threads.unwrap_or(0));
        let output = format!(
            "-c:v {name} -threads {threads} {colour} -chroma_sample_location center {}",
            codec.options(quality)
        );
        command.args(output.split_whitespace()).arg(file(staging, 0));
        process::run(&mut command, cancel, |input| {
            // A pipe of the usual 64 KiB would wake each side several times a frame.
            #[cfg(target_os = "linux")]
            let _ = rustix::pipe::fcntl_setpipe_size(&input, 1 << 20);
            let mut sink = Self { spec, input, is_broken: false };
            let filled = fill(&mut sink);
            if sink.is_broken { Ok(false) } else { filled.map(|()| true) }
        })
    }
}

impl Sink for FfmpegSink {
    fn packer(&self) -> Box<dyn Packer> {
        Box::new(YuvPacker::new(&self.spec))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.input.write_all(bytes).inspect_err(|_| self.is_broken = true).map_err(Error::failed)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
