//! Puts the parts of a split render together.

use std::fs::File;
use std::io::{self, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use shiguredo_mp4::boxes::SampleEntry;

use super::{Encoder, Summary};
use crate::base::cancel::Cancel;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::picture::Size;
use crate::output::{self, AtomicFile, Mp4Writer, Shard};
use crate::sound::{Pcm, SAMPLE_BYTES, sample_at};

/// Of the staging's files. The first two are the film and ffmpeg's sound.
const SOUND: u32 = 2;
const SILENT_FILM: u32 = 3;

/// Makes one mp4 of those that [`Film::shard`](super::Film::shard) or [`Film::frames`](super::Film::frames) wrote.
///
/// The frames are copied, and the sound is encoded once, whole. Missing, overlapping and mismatched parts are refused.
#[derive(Debug)]
#[must_use]
pub struct Join<'a> {
    parts: Vec<PathBuf>,
    encoder: Encoder,
    cancel: Cancel<'a>,
}

fn name(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::failed(format!("cannot join {}: {cause}", name(path)))
}

impl<'a> Join<'a> {
    /// The parts may come in any order.
    pub fn new(parts: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let parts = parts.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { parts, encoder: Encoder::Auto, cancel: Cancel::NEVER }
    }

    /// Chooses what encodes the sound.
    pub fn encoder(self, encoder: Encoder) -> Self {
        Self { encoder, ..self }
    }

    /// Stops with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) soon after `flag` becomes true.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Cancel::on(flag), ..self }
    }

    /// Missing folders are made. The file appears only when it is whole; on failure, any old one stays.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Summary> {
        let path = path.as_ref();
        output::check_ending(path, "mp4")?;
        output::spare(self.parts.iter().map(PathBuf::as_path), "the parts", [path.to_owned()])?;
        let parts = self.parts.iter().map(|path| Shard::open(path).map_err(unreadable(path)));
        let mut parts: Vec<_> = parts.collect::<Result<_>>()?;
        parts.sort_by_key(|part| part.label.frames.start);
        let first = parts.first().ok_or_else(|| Error::usage("no part was given to join"))?;
        parts.iter().try_for_each(|part| check_match(first, part))?;
        check_cover(&parts, &first.label.whole)?;

        let staging = AtomicFile::new(path)?;
        let sound = gather_sound(&parts, &staging).map_err(|cause| staging.failure(cause))?;
        let encoding = match sound {
            None => self.copy(&parts, None, &staging, 0).map(|()| "silent"),
            Some(sound) if self.takes_ffmpeg()? => self
                .copy(&parts, None, &staging, SILENT_FILM)
                .and_then(|()| output::add_sound(SILENT_FILM, sound, &staging, self.cancel))
                .map(|()| "sound by ffmpeg as AAC"),
            sound => self.copy(&parts, sound, &staging, 0).map(|()| "sound as Opus"),
        };
        self.cancel.check()?;
        let (encoding, visual) = (format!("frames copied, {}", encoding?), &first.description.visual);
        Ok(Summary {
            frames: first.label.whole.len() as u32,
            size: Size { width: visual.width.into(), height: visual.height.into() },
            bytes: staging.publish()?,
            renderer: "the renders of its parts".into(),
            encoding,
            notes: Vec::new(),
        })
    }

    fn takes_ffmpeg(&self) -> Result<bool> {
        match self.encoder {
            Encoder::Builtin => Ok(false),
            Encoder::Auto => Ok(output::probe("aac").is_ok()),
            Encoder::Ffmpeg => output::probe("aac")
                .map(|()| true)
                .map_err(|cause| Error::failed(format!("{cause}; the built-in encoder needs no ffmpeg"))),
        }
    }

    /// Into the staging's `index`th file.
    fn copy(&self, parts: &[Shard], sound: Option<Pcm>, staging: &AtomicFile, index: u32) -> Result<()> {
        let (label, failure) = (&parts[0].label, |cause| staging.failure(cause));
        let mut description = parts[0].description.clone();
        // It gives the bit rate of the first part alone.
        description.unknown_boxes.retain(|own| own.box_type.as_bytes() != b"btrt");
        let mut description = Some(SampleEntry::Avc1(description));
        let file = File::create(staging.path(index)).map_err(failure)?;
        let mut writer =
            Mp4Writer::start(file, label.fps, label.whole.len() as u32, sound).map_err(failure)?;
        for part in parts {
            for frame in part.frames().map_err(unreadable(&part.path))? {
                self.cancel.check()?;
                let (bytes, is_key) = frame.map_err(unreadable(&part.path))?;
                writer.frame(&bytes, is_key, description.take()).map_err(failure)?;
            }
        }
        writer.finish().map_err(failure)
    }
}

fn gather_sound(parts: &[Shard], staging: &AtomicFile) -> io::Result<Option<Pcm<'static>>> {
    if parts[0].sound.is_empty() {
        return Ok(None);
    }
    let mut file = File::create(staging.path(SOUND))?;
    parts.iter().try_for_each(|part| part.copy_sound(&mut file))?;
    let length = file.metadata()?.len() as usize / SAMPLE_BYTES;
    Ok(Some(Pcm { bytes: Box::new(BufReader::new(File::open(staging.path(SOUND))?)), length }))
}

fn check_match(first: &Shard, part: &Shard) -> Result<()> {
    let (a, b) = (&first.label, &part.label);
    let size = |part: &Shard| format!("{}x{}", part.description.visual.width, part.description.visual.height);
    let samples = sample_at(f64::from(b.frames.end) / b.fps) - sample_at(f64::from(b.frames.start) / b.fps);
    let sound_bytes = if first.sound.is_empty() { 0 } else { samples as u64 * SAMPLE_BYTES as u64 };
    let difference = if a.scene != b.scene {
        "they are of different scenes, or one of the scene's files changed in between".to_owned()
    } else if a.fps != b.fps {
        format!("they run at {} and {} frames a second", a.fps, b.fps)
    } else if size(first) != size(part) {
        format!("their sizes are {} and {}", size(first), size(part))
    } else if a.resolution != b.resolution {
        format!("they are drawn at {} and {}", a.resolution, b.resolution)
    } else if a.whole != b.whole {
        format!("they are parts of frames {:?} and {:?}", a.whole, b.whole)
    } else if first.description.avcc_box != part.description.avcc_box {
        "they were made by different encoders, or with a different `--crf` or `--draft`".to_owned()
    } else if part.sound.end - part.sound.start != sound_bytes {
        return Err(unreadable(&part.path)(io::Error::other(
            "its sound is not as long as its frames; render it again",
        )));
    } else {
        return Ok(());
    };
    Err(Error::failed(format!(
        "{} and {} do not match: {difference}; render all the parts in the same way",
        name(&first.path),
        name(&part.path)
    )))
}

/// `parts` are in order.
fn check_cover(parts: &[Shard], whole: &Range<u32>) -> Result<()> {
    for (a, b) in parts.iter().zip(&parts[1..]) {
        let shared = b.label.frames.start..a.label.frames.end.min(b.label.frames.end);
        if !shared.is_empty() {
            let (a, b) = (name(&a.path), name(&b.path));
            return Err(Error::failed(format!(
                "{a} and {b} overlap in frames {shared:?}; give each frame once"
            )));
        }
    }
    let ends = [whole.start].into_iter().chain(parts.iter().map(|part| part.label.frames.end));
    let starts = parts.iter().map(|part| part.label.frames.start).chain([whole.end]);
    let gaps = Vec::from_iter(
        ends.zip(starts).filter(|(end, start)| end != start).map(|(end, start)| format!("{end}..{start}")),
    );
    if gaps.is_empty() {
        return Ok(());
    }
    Err(Error::failed(format!(
        "frames {} are missing, of {whole:?}; give the parts that hold them, or render again with `--skip-existing`",
        gaps.join(", ")
    )))
}
