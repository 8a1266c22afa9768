//! Chooses the sink for a file name, and sees the file through to its place.

use std::path::Path;

use super::pipeline::Job;
use super::{Encoder, Film, Summary};
use crate::diagnostic::quoted;
use crate::error::{Error, Result};
use crate::output::{BuiltinSink, Census, Codec, FfmpegSink, GifSink, PngSink, Sequence, Spec, Staging};
use crate::render::Stage;
use crate::sound::{Excerpt, sample_at};

const DEFAULT_CRF: u8 = 20;
/// Counting a GIF's colours takes about this share of its time.
const CENSUS_SHARE: f64 = 0.25;

enum Format {
    Ffmpeg(Codec),
    BuiltinMp4,
    Gif,
    Png(Option<Sequence>),
}

impl Film<'_> {
    /// Writes an `.mp4`, `.gif`, `.webm` or `.png`, by the name's ending. A PNG's name takes `%04d` for a sequence.
    ///
    /// Missing folders are made. The file appears only when it is whole; on failure, any old one stays.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Summary> {
        let path = path.as_ref();
        let (mut spec, moments, mut notes) = self.plan()?;
        let format = self.format_of(path, spec.frames)?;
        match &format {
            Format::Png(Some(sequence)) => self.scene.spare_inputs(
                moments.frames.clone().map(|frame| path.with_file_name(sequence.file_name(frame))),
            ),
            _ => self.scene.spare_inputs([path.to_owned()].into_iter()),
        }?;

        if matches!(format, Format::Ffmpeg(Codec::H264) | Format::BuiltinMp4)
            && std::mem::take(&mut spec.is_transparent)
        {
            notes.push(
                "an mp4 cannot be transparent, so the background is black; WebM, GIF and PNG can".to_owned(),
            );
        }
        if matches!(format, Format::Gif | Format::Png(Some(_))) && !self.scene.soundtrack.voices.is_empty() {
            notes.push("only mp4 and WebM have sound".to_owned());
        }
        let stage = Stage::new(self.backend, &self.scene.assets)?;
        let staging = Staging::new(path)?;
        let job = Job { film: self, stage: &stage, moments: &moments, share: 0.0..1.0 };
        let encoding = self.encode(&format, spec, job, &staging, &mut notes);
        // Ctrl-C reaches ffmpeg too, and its complaint would hide the real cause.
        self.check_cancelled()?;
        let encoding = encoding?;
        let bytes = match &format {
            Format::Png(Some(sequence)) => (0..)
                .zip(moments.frames)
                .map(|(index, frame)| staging.publish_as(index, sequence.file_name(frame).as_ref()))
                .sum(),
            _ => staging.publish(),
        }?;

        let is_video = matches!(format, Format::Ffmpeg(_) | Format::BuiltinMp4);
        let size = if is_video { spec.even_size() } else { spec.size };
        if size != spec.size {
            notes.push(format!("video needs even sides, so {} became {size}", spec.size));
        }
        if !is_video && self.crf.is_some() {
            notes.push("the crf is only for mp4 and WebM".to_owned());
        }
        if matches!(format, Format::Gif) && spec.fps > GifSink::FASTEST {
            notes.push(format!(
                "a GIF shows at most {} frames a second, so some are left out",
                GifSink::FASTEST
            ));
        }
        Ok(Summary { frames: spec.frames, size, bytes, renderer: stage.name(), encoding, notes })
    }

    fn format_of(&self, path: &Path, frames: u32) -> Result<Format> {
        let name = quoted(&path.to_string_lossy());
        let through_ffmpeg = |codec: Codec, otherwise: &str| match codec.probe() {
            Ok(()) => Ok(Format::Ffmpeg(codec)),
            Err(cause) => Err(Error::failed(format!("cannot write {name}: {cause}; {otherwise}"))),
        };
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match (ending.as_str(), self.encoder) {
            ("mp4", Encoder::Builtin) => Ok(Format::BuiltinMp4),
            ("mp4", Encoder::Auto) => through_ffmpeg(Codec::H264, "").or(Ok(Format::BuiltinMp4)),
            ("mp4", Encoder::Ffmpeg) => through_ffmpeg(Codec::H264, "the built-in encoder needs no ffmpeg"),
            ("webm", Encoder::Builtin) => {
                Err(Error::usage("the built-in encoder writes mp4 only; WebM needs ffmpeg"))
            }
            ("webm", _) => through_ffmpeg(Codec::Vp9, "WebM needs it, but mp4, GIF and PNG do not"),
            ("gif", _) => Ok(Format::Gif),
            ("png", _) => match Sequence::of(path) {
                None if frames > 1 => Err(Error::usage(format!(
                    "{name} holds one frame, not {frames}; choose a moment with `--at`, or put `%04d` in the name"
                ))),
                sequence => Ok(Format::Png(sequence)),
            },
            _ => Err(Error::usage(format!("{name} must end in .mp4, .gif, .webm or .png"))),
        }
    }

    /// Fills the staging, and says in words how.
    fn encode(
        &self,
        format: &Format,
        spec: Spec,
        job: Job,
        staging: &Staging,
        notes: &mut Vec<String>,
    ) -> Result<String> {
        let crf = self.crf.unwrap_or(DEFAULT_CRF);
        let (track, length) =
            (&*self.scene.soundtrack, sample_at(f64::from(spec.frames) / spec.fps) as usize);
        let sound = (!track.voices.is_empty()).then_some(Excerpt {
            track,
            first: sample_at(job.moments.time(0)),
            length,
        });
        Ok(match *format {
            Format::Ffmpeg(codec) => {
                job.run(&mut FfmpegSink::start(spec, codec, crf, self.threads, sound, staging)?)?;
                format!("ffmpeg {}", codec.encoder_name())
            }
            Format::BuiltinMp4 => {
                let mut sink = BuiltinSink::start(spec, crf, sound, staging)?;
                job.run(&mut sink)?;
                notes.extend(sink.note());
                "built-in H.264".into()
            }
            Format::Gif => {
                let mut census = Census::new(spec);
                Job { share: 0.0..CENSUS_SHARE, ..job }.run(&mut census)?;
                Job { share: CENSUS_SHARE..1.0, ..job }.run(&mut GifSink::start(
                    spec,
                    census.into_palette(),
                    staging,
                )?)?;
                "GIF".into()
            }
            Format::Png(_) => {
                job.run(&mut PngSink::new(spec, staging))?;
                "PNG".into()
            }
        })
    }
}
