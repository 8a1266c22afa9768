//! Chooses the sink for a file name, and sees the file through to its place.

use std::path::Path;

use super::pipeline::Job;
use super::{Encoder, Film, Summary};
use crate::base::diagnostic::{counted, quoted};
use crate::base::error::{Error, ErrorKind, Result};
use crate::output::{
    self, AtomicFile, BuiltinSink, Codec, ColourHistogram, FfmpegSink, GifSink, Label, PngSink, Quality,
    Sequence, Spec,
};
use crate::render::PreparedAssets;
use crate::sound::Excerpt;

const DEFAULT_CRF: u8 = 20;
const DRAFT_CRF: u8 = 26;
/// Counting a GIF's colours takes about this share of its time.
const CENSUS_SHARE: f64 = 0.25;

#[derive(PartialEq)]
enum Format {
    Mp4,
    WebM,
    Gif,
    Still,
    Sequence(Sequence),
}

/// rigreel never leaves a file unfinished, but other programs hold a name with an empty one.
pub(super) fn is_there(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

impl Film<'_> {
    /// Writes an `.mp4`, `.gif`, `.webm` or `.png`, by the name's ending. A PNG's name takes `%04d` for a sequence.
    ///
    /// Missing folders are made. The file appears only when it is whole; on failure, any old one stays.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Summary> {
        let (path, (mut spec, moments, notes)) = (path.as_ref(), self.plan()?);
        let (name, format) = (quoted(&path.to_string_lossy()), self.format_of(path, spec.frames)?);
        let stage = PreparedAssets::new(self.backend, &self.scene.assets)?;
        let size = if matches!(format, Format::Mp4 | Format::WebM) { spec.even_size() } else { spec.size };
        let mut summary =
            Summary { frames: 0, size, bytes: 0, renderer: stage.name(), encoding: "PNG".into(), notes };
        crate::output::spare_inputs(self.scene.files(), [path.to_owned()])?;
        if self.skips_existing && is_there(path) {
            let notes = vec![format!("{name} is there already, so it was skipped")];
            return Ok(Summary { encoding: "skipped".into(), notes, ..summary });
        }
        summary.notes.extend(self.limits_of(&format, spec));
        spec.is_transparent &= format != Format::Mp4;

        let job = Job { film: self, stage: &stage, moments: &moments, share: 0.0..1.0 };
        if let Format::Sequence(sequence) = &format {
            (summary.frames, summary.bytes) = job.write_sequence(path, sequence, spec)?;
            let skipped = (spec.frames - summary.frames) as usize;
            let note = || {
                format!("skipped {} of {name} that were there already", counted(skipped, "frame", "frames"))
            };
            summary.notes.extend((skipped > 0).then(note));
            return Ok(summary);
        }
        let staging = AtomicFile::new(path)?;
        let encoding = self.encode(&format, spec, job, &staging, &mut summary.notes);
        self.cancel.check()?;
        Ok(Summary { frames: spec.frames, encoding: encoding?, bytes: staging.publish()?, ..summary })
    }

    fn format_of(&self, path: &Path, frames: u32) -> Result<Format> {
        let name = quoted(&path.to_string_lossy());
        match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "mp4" => Ok(Format::Mp4),
            "webm" if self.encoder == Encoder::Builtin => {
                Err(Error::usage("the built-in encoder writes mp4 only; WebM needs ffmpeg"))
            }
            "webm" => Ok(Format::WebM),
            "gif" => Ok(Format::Gif),
            "png" => match Sequence::of(path) {
                None if frames > 1 => Err(Error::usage(format!(
                    "{name} holds one frame, not {frames}; choose a moment with `--at`, or put `%04d` in the name"
                ))),
                sequence => Ok(sequence.map_or(Format::Still, Format::Sequence)),
            },
            _ => Err(Error::usage(format!("{name} must end in .mp4, .gif, .webm or .png"))),
        }
    }

    /// Where this format cannot do what was asked, in words.
    fn limits_of(&self, format: &Format, spec: Spec) -> impl Iterator<Item = String> + use<> {
        let (is_video, has_sound) =
            (matches!(format, Format::Mp4 | Format::WebM), !self.scene.soundtrack.voices.is_empty());
        let notes = [
            (
                *format == Format::Mp4 && spec.is_transparent,
                "an mp4 cannot be transparent, so the background is black; WebM, GIF and PNG can".to_owned(),
            ),
            (
                matches!(format, Format::Gif | Format::Sequence(_)) && has_sound,
                "only mp4 and WebM have sound".to_owned(),
            ),
            (
                is_video && spec.even_size() != spec.size,
                format!("video needs even sides, so {} became {}", spec.size, spec.even_size()),
            ),
            (!is_video && self.crf.is_some(), "the crf is only for mp4 and WebM".to_owned()),
            (
                *format == Format::Gif && spec.fps > GifSink::FASTEST,
                format!("a GIF shows at most {} frames a second, so some are left out", GifSink::FASTEST),
            ),
            (
                matches!(format, Format::Gif | Format::WebM) && self.shard.is_some(),
                "only parts that are mp4 files can be joined".to_owned(),
            ),
        ];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
    }

    /// Fills the staging, and says in words how.
    fn encode(
        &self,
        format: &Format,
        spec: Spec,
        job: Job,
        staging: &AtomicFile,
        notes: &mut Vec<String>,
    ) -> Result<String> {
        match format {
            Format::Mp4 => {
                let encoding = self.encode_video(Codec::H264, spec, &job, staging, notes)?;
                if let Some(whole) = job.moments.whole.clone() {
                    let (scene, frames) = (self.scene.fingerprint, job.moments.frames.clone());
                    let label = Label { scene, fps: spec.fps, resolution: spec.resolution, frames, whole };
                    label.attach(&staging.path(0), job.sound()).map_err(|cause| staging.failure(cause))?;
                }
                Ok(encoding)
            }
            Format::WebM => self.encode_video(Codec::Vp9, spec, &job, staging, notes),
            Format::Gif => {
                let mut census = ColourHistogram::new(spec);
                Job { share: 0.0..CENSUS_SHARE, ..job }.run(&mut census)?;
                let mut sink = GifSink::start(spec, census.into_palette(), staging)?;
                Job { share: CENSUS_SHARE..1.0, ..job }.run(&mut sink).map(|()| "GIF".into())
            }
            Format::Still | Format::Sequence(_) => {
                job.run(&mut PngSink::new(spec, staging, |_| Ok(()))).map(|()| "PNG".into())
            }
        }
    }

    /// ffmpeg is slow to start, so it is asked what it can do only once it has failed.
    fn encode_video(
        &self,
        codec: Codec,
        spec: Spec,
        job: &Job,
        staging: &AtomicFile,
        notes: &mut Vec<String>,
    ) -> Result<String> {
        let is_draft = self.scene.style.is_draft;
        let crf = self.crf.unwrap_or(if is_draft { DRAFT_CRF } else { DEFAULT_CRF });
        if self.encoder != Encoder::Builtin {
            let how = (codec, Quality { crf, is_draft, threads: self.threads });
            let lack = match FfmpegSink::encode(spec, how, job.sound(), staging, self.cancel, |sink| {
                job.run(sink)
            }) {
                Ok(()) => return Ok(format!("ffmpeg {}", codec.encoder_name())),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => output::probe(codec.encoder_name()).err().ok_or(error)?,
            };
            match (codec, self.encoder) {
                (Codec::H264, Encoder::Auto) => {}
                (Codec::H264, _) => {
                    return Err(staging.failure(lack + "; the built-in encoder needs no ffmpeg"));
                }
                (Codec::Vp9, _) => {
                    return Err(staging.failure(lack + "; WebM needs it, but mp4, GIF and PNG do not"));
                }
            }
        }
        let mut sink = BuiltinSink::start(spec, crf, job.sound(), staging)?;
        job.run(&mut sink)?;
        notes.extend(sink.note());
        Ok("built-in H.264".into())
    }
}

impl<'a> Job<'a> {
    fn sound(&self) -> Option<crate::sound::Pcm<'a>> {
        let track = &*self.film.scene.soundtrack;
        (!track.voices.is_empty()).then(|| Excerpt { track, samples: self.moments.samples() }.pcm())
    }
}
