//! Recognises earlier outputs, so that a file that the user did not name is replaced only by one of its kind.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde_json::Value;

use super::paths::{is_written, real_path};
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const MANIFEST_FIELDS: [&str; 3] = ["format", "times", "spread"];

#[derive(Clone, Copy)]
pub enum OutputKind {
    Png,
    #[cfg(feature = "preview")]
    Mp4,
    SpriteAtlas,
    SpriteFrames,
    GoldenManifest,
}

impl OutputKind {
    /// Marks a Godot resource as one that may be replaced.
    pub const SPRITE_FRAMES_MARK: &str = r#""app": "rigreel""#;

    /// Fails if `path` holds anything but an output of this kind. An empty file holds nothing to lose.
    pub fn check_replaceable(self, path: &Path) -> Result<()> {
        let real = real_path(path);
        if !is_written(&real) && !real.is_dir() || self.is_at(&real) {
            return Ok(());
        }
        Err(Error::failed(format!(
            "{} is there already, and is not {}; move it, or write the output somewhere else",
            quoted_path(path),
            self.name()
        )))
    }

    fn is_at(self, path: &Path) -> bool {
        path.is_file()
            && File::open(path).and_then(|file| self.recognises(BufReader::new(file))).unwrap_or(false)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Png => "a PNG picture",
            #[cfg(feature = "preview")]
            Self::Mp4 => "an mp4",
            Self::SpriteAtlas => "the JSON of one of rigreel's sprite sheets",
            Self::SpriteFrames => "the Godot resource of one of rigreel's sprite sheets",
            Self::GoldenManifest => "a list of golden frames",
        }
    }

    fn recognises(self, mut file: impl BufRead) -> io::Result<bool> {
        let head = file.fill_buf()?;
        Ok(match self {
            Self::Png => head.starts_with(PNG_SIGNATURE),
            #[cfg(feature = "preview")]
            Self::Mp4 => head.get(4..8) == Some(b"ftyp"),
            Self::SpriteAtlas => read_json(file)?["meta"]["app"] == "rigreel",
            Self::SpriteFrames => {
                file.lines().map_while(io::Result::ok).any(|line| line.contains(Self::SPRITE_FRAMES_MARK))
            }
            // The list is one line, so a merge conflict in it starts the file.
            Self::GoldenManifest if head.starts_with(b"<<<<<<<") => true,
            Self::GoldenManifest => read_json(file)?
                .as_object()
                .is_some_and(|fields| fields.keys().all(|key| MANIFEST_FIELDS.contains(&key.as_str()))),
        })
    }
}

fn read_json(mut file: impl BufRead) -> io::Result<Value> {
    if file.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        file.consume(BYTE_ORDER_MARK.len());
    }
    Ok(serde_json::from_reader(file)?)
}
