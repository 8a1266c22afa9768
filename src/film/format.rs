//! The types of file that a film can be written as, and what each cannot do.

use std::path::Path;

use super::span::Span;
use super::{Encoder, Film};
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::base::picture::{Filter, Size};
use crate::output::{CellSink, FilmSpec, GifSink, SequencePattern};

/// Below this many pixels a frame, any encoder is quick enough.
const SLOW_AREA: usize = 1280 * 720;

#[derive(PartialEq)]
pub enum FileFormat {
    Mp4,
    WebM,
    Gif,
    Png,
    PngSequence(SequencePattern),
}

impl FileFormat {
    /// The format that `path` names, if it can hold this many frames and the film's encoder can write it.
    pub fn of(path: &Path, frame_count: u32, film: &Film) -> Result<Self> {
        let name = quoted_path(path);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match extension.as_str() {
            "mp4" => Ok(Self::Mp4),
            "webm" if film.encoder == Encoder::Builtin => {
                Err(Error::usage("the built-in encoder writes mp4 only; WebM needs ffmpeg"))
            }
            "webm" => Ok(Self::WebM),
            "gif" => Ok(Self::Gif),
            "png" => match SequencePattern::parse(path, matches!(film.span, Span::Moment(_))) {
                Some(pattern) => Ok(Self::PngSequence(pattern)),
                None if frame_count > 1 => Err(Error::usage(format!(
                    "{name} holds one frame, not {frame_count}; choose a moment with `--at`, or put `%04d` in the name"
                ))),
                None => Ok(Self::Png),
            },
            _ => Err(Error::usage(format!("{name} must end in .mp4, .gif, .webm or .png"))),
        }
    }

    pub fn is_video(&self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM)
    }

    /// A note for the user on each thing that was asked for and that this format cannot do.
    pub fn limitations(&self, film: &Film, spec: FilmSpec) -> Vec<String> {
        let mut notes = Vec::new();
        if *self == Self::Mp4 && spec.is_transparent {
            notes.push(
                "an mp4 cannot be transparent, so the background is black; WebM, GIF and PNG can".into(),
            );
        }
        if matches!(self, Self::Gif | Self::PngSequence(_)) && film.scene.has_sound() {
            notes.push("only mp4 and WebM have sound".into());
        }
        if self.is_video() && spec.even_size() != spec.size {
            notes.push(format!("video needs even sides, so {} became {}", spec.size, spec.even_size()));
        }
        if !self.is_video() && film.crf.is_some() {
            notes.push("the crf is only for mp4 and WebM".into());
        }
        if *self == Self::Gif && spec.fps > GifSink::MAX_FPS {
            notes.push(format!(
                "a GIF shows at most {} frames a second, so some are left out",
                GifSink::MAX_FPS
            ));
        }
        if matches!(self, Self::Gif | Self::WebM) && film.shard.is_some() {
            notes.push("only parts that are mp4 files can be joined".into());
        }
        notes
    }
}

/// One line on how to write a large mp4 faster, if it misses the encoder for enlarged pixels.
pub fn speed_tip(spec: FilmSpec) -> Option<String> {
    const TIP: &str =
        "an mp4 is written several times faster if its size is a multiple of 4 times its resolution";
    let FilmSpec { size, resolution, .. } = spec;
    if CellSink::suits(&spec) || size.area() < SLOW_AREA {
        return None;
    }
    if spec.filter != Filter::Nearest {
        return Some(format!("{TIP}, and its style has `\"nearest\": true`"));
    }
    let mut options = Vec::new();
    // The nearest such scale keeps the look. It is 0, and left out, if the picture is hardly enlarged.
    let scale = 4 * ((size.height / resolution.height + 2) / 4);
    if let Some(size) = Size::new(scale * resolution.width, scale * resolution.height)
        && CellSink::suits(&FilmSpec { size, ..spec })
    {
        options.push(format!("`--scale {scale}`"));
    }
    if let Some(resolution) = Size::new(size.width / 4, size.height / 4)
        && CellSink::suits(&FilmSpec { resolution, ..spec })
    {
        options.push(format!("`--resolution {resolution}`"));
    }
    Some(if options.is_empty() { TIP.into() } else { format!("{TIP}, as with {}", options.join(" or ")) })
}
