//! The types of file that a film can be written as, and what each cannot do.

use std::path::Path;

use super::span::Span;
use super::{Encoder, Film};
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::base::picture::{Filter, Size};
use crate::output::{CellSink, FilmSpec, GifSink, SequencePattern};

/// Below this many pixels a frame, or this many frames, any encoder is quick enough.
const SLOW_AREA: usize = 1280 * 720;
const SLOW_FRAME_COUNT: u32 = 30;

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
        if matches!(self, Self::Gif | Self::PngSequence(_)) && !film.scene.soundtrack.voices.is_empty() {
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

/// One line on how to write a large mp4 faster, if it misses the encoder for enlarged pixels and could take it.
pub fn speed_tip(spec: FilmSpec) -> Option<String> {
    let size = spec.size;
    if CellSink::suits(&spec) || size.area() < SLOW_AREA || spec.frame_count < SLOW_FRAME_COUNT {
        return None;
    }
    let quarter = Size::new(size.width / 4, size.height / 4)?;
    let cure = if spec.filter != Filter::Nearest {
        "with `\"nearest\": true` in the style, at 4 or 8 times the resolution".into()
    } else if CellSink::suits(&FilmSpec { resolution: quarter, ..spec }) {
        format!("at 4 or 8 times the resolution, as with `--resolution {quarter}`")
    } else {
        "at 4 or 8 times the resolution, as with `--scale 4` or `--size 1080p`".into()
    };
    Some(format!("an mp4 is written several times faster {cure}"))
}
