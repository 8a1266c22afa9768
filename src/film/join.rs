//! Checks that the shards of a split render make one film, and joins them.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::{Encoder, Summary};
use crate::base::cancel::Cancel;
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::output::{
    AtomicFile, Shard, ShardLabel, check_extension, concatenate, concatenate_sound, concatenate_with_ffmpeg,
    probe_ffmpeg, refuse_to_overwrite,
};
use crate::sound::{SAMPLE_BYTES, sample_at};

/// Joins the shards of a split render into one mp4.
///
/// A shard is an mp4 that was written with [`Film::shard`](super::Film::shard) or [`Film::frames`](super::Film::frames).
/// The frames are copied without being encoded again, and the sound is encoded once for the whole film. Joining fails if
/// any frames are missing or given twice, or if the shards were not all rendered from the same scene in the same way.
#[derive(Debug)]
#[must_use]
pub struct Join<'a> {
    shard_paths: Vec<PathBuf>,
    encoder: Encoder,
    cancel: Cancel<'a>,
}

impl<'a> Join<'a> {
    /// Prepares to join the shards at these paths, which may be in any order.
    pub fn new(parts: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let shard_paths = parts.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { shard_paths, encoder: Encoder::Auto, cancel: Cancel::NEVER }
    }

    /// Selects the encoder for the sound, which is AAC from either.
    ///
    /// The default is [`Encoder::Auto`], which here uses ffmpeg whenever it is installed.
    pub fn encoder(self, encoder: Encoder) -> Self {
        Self { encoder, ..self }
    }

    /// Makes the join fail with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) soon after `flag` becomes true.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Cancel::on(flag), ..self }
    }

    /// Writes the joined film to `path`, which must end in `.mp4`.
    ///
    /// Missing folders are created. The file appears only when it is complete, so a failure leaves any old one as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Summary> {
        let path = path.as_ref();
        check_extension(path, "mp4")?;
        refuse_to_overwrite(self.shard_paths.iter().map(PathBuf::as_path), "the parts", [path.to_owned()])?;
        let shards = self.open_shards()?;

        let output = AtomicFile::new(path)?;
        let (written, sound_encoding) = match concatenate_sound(&shards, &output)? {
            None => (concatenate(&shards, None, &output, self.cancel), "silent"),
            Some(sound) if self.uses_ffmpeg()? => {
                (concatenate_with_ffmpeg(&shards, sound, &output, self.cancel), "sound by ffmpeg as AAC")
            }
            Some(sound) => (
                concatenate(&shards, Some(sound), &output, self.cancel),
                "sound by the built-in encoder as AAC",
            ),
        };
        // Cancelling can make an encoder fail, and that failure would hide the real cause.
        self.cancel.check()?;
        written?;
        Ok(Summary {
            frames: shards[0].label.all_frames.len() as u32,
            size: shards[0].size(),
            bytes: output.publish()?,
            renderer: "the renders of its parts".into(),
            encoding: format!("frames copied, {sound_encoding}"),
            notes: Vec::new(),
        })
    }

    /// The shards in order, once they are known to make one film. There is at least one.
    fn open_shards(&self) -> Result<Vec<Shard>> {
        let mut shards = self.shard_paths.iter().map(|path| Shard::open(path)).collect::<Result<Vec<_>>>()?;
        shards.sort_by_key(|shard| shard.label.frames.start);
        let first = shards.first().ok_or_else(|| Error::usage("no part was given to join"))?;
        for shard in &shards {
            check_match(first, shard)?;
        }
        check_no_overlap(&shards)?;
        check_no_gap(&shards)?;
        Ok(shards)
    }

    fn uses_ffmpeg(&self) -> Result<bool> {
        if self.encoder == Encoder::Builtin {
            return Ok(false);
        }
        match probe_ffmpeg("aac") {
            Ok(()) => Ok(true),
            Err(_) if self.encoder == Encoder::Auto => Ok(false),
            Err(reason) => Err(Error::failed(format!("{reason}; the built-in encoder needs no ffmpeg"))),
        }
    }
}

fn check_match(first: &Shard, shard: &Shard) -> Result<()> {
    if let Some(difference) = difference(first, shard) {
        return Err(Error::failed(format!(
            "{} and {} do not match: {difference}; render all the parts in the same way",
            quoted_path(&first.path),
            quoted_path(&shard.path)
        )));
    }
    let is_silent = first.sound_bytes() == 0;
    let wanted_bytes = if is_silent { 0 } else { sound_bytes_for(&shard.label) };
    if shard.sound_bytes() != wanted_bytes {
        return Err(shard.failure("its sound is not as long as its frames; render it again"));
    }
    Ok(())
}

/// The first way in which two shards were rendered differently, in words.
fn difference(a: &Shard, b: &Shard) -> Option<String> {
    if !a.label.scene_fingerprint.matches(b.label.scene_fingerprint) {
        Some("they are of different scenes, or one of the scene's files changed in between".into())
    } else if a.label.fps != b.label.fps {
        Some(format!("they run at {} and {} frames a second", a.label.fps, b.label.fps))
    } else if a.size() != b.size() {
        Some(format!("their sizes are {} and {}", a.size(), b.size()))
    } else if a.label.resolution != b.label.resolution {
        Some(format!("they are drawn at {} and {}", a.label.resolution, b.label.resolution))
    } else if a.label.all_frames != b.label.all_frames {
        Some(format!("they are parts of frames {:?} and {:?}", a.label.all_frames, b.label.all_frames))
    } else if !a.is_encoded_like(b) {
        Some("they were made by different encoders or versions of rigreel, or with a different `--crf` or `--draft`".into())
    } else {
        None
    }
}

/// The length of the PCM that goes with the label's frames.
fn sound_bytes_for(label: &ShardLabel) -> u64 {
    let first_sample_of = |frame: u32| sample_at(f64::from(frame) / label.fps);
    let samples = first_sample_of(label.frames.end) - first_sample_of(label.frames.start);
    samples as u64 * SAMPLE_BYTES as u64
}

/// `shards` are in order.
fn check_no_overlap(shards: &[Shard]) -> Result<()> {
    for [earlier, later] in shards.array_windows() {
        let shared = later.label.frames.start..earlier.label.frames.end.min(later.label.frames.end);
        if !shared.is_empty() {
            return Err(Error::failed(format!(
                "{} and {} overlap in frames {shared:?}; give each frame once",
                quoted_path(&earlier.path),
                quoted_path(&later.path)
            )));
        }
    }
    Ok(())
}

/// `shards` are in order, and there is at least one.
fn check_no_gap(shards: &[Shard]) -> Result<()> {
    let all_frames = &shards[0].label.all_frames;
    let mut gaps = Vec::new();
    let mut next_frame = all_frames.start;
    for shard in shards {
        if shard.label.frames.start != next_frame {
            gaps.push(format!("{next_frame}..{}", shard.label.frames.start));
        }
        next_frame = shard.label.frames.end;
    }
    if next_frame != all_frames.end {
        gaps.push(format!("{next_frame}..{}", all_frames.end));
    }
    if gaps.is_empty() {
        return Ok(());
    }
    Err(Error::failed(format!(
        "frames {} are missing, of {all_frames:?}; give the parts that hold them, or render again with `--skip-existing`",
        gaps.join(", ")
    )))
}
