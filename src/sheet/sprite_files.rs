//! The files of a sprite sheet: their names, what they may replace, and their publishing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::SpriteFormat;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::output::{AtomicFile, OutputKind};

/// What comes before `.png` in the name of a normal map.
const NORMAL_MAP: &str = "normal";

/// The files of one layer.
pub struct SpriteFiles {
    pub colours: PathBuf,
    pub normals: Option<PathBuf>,
    pub atlas: PathBuf,
}

impl SpriteFiles {
    /// Those of the base, whose picture is `path`, and then those of each of the `layers`.
    pub fn all(path: &Path, layers: &[&str], format: SpriteFormat, has_normals: bool) -> Result<Vec<Self>> {
        let mut taken = HashSet::from([NORMAL_MAP.to_owned()]);
        for name in layers {
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
                let name = quoted(name);
                return Err(Error::usage(format!(
                    "the layer {name} names a file, so it may have only letters, digits, `_` and `-`"
                )));
            }
            if !taken.insert(name.to_lowercase()) {
                return Err(Error::usage(format!(
                    "the name {} is taken; give the layer another",
                    quoted(name)
                )));
            }
        }
        let of_picture = |colours: PathBuf| Self {
            normals: has_normals.then(|| colours.with_extension(format!("{NORMAL_MAP}.png"))),
            atlas: colours.with_extension(if format == SpriteFormat::Godot { "tres" } else { "json" }),
            colours,
        };
        let others = layers.iter().map(|name| path.with_extension(format!("{name}.png")));
        Ok([path.to_owned()].into_iter().chain(others).map(of_picture).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.colours].into_iter().chain(&self.normals).chain([&self.atlas])
    }

    /// Fails if one that the user did not name would replace another kind of file.
    pub fn check_replaceable(&self, named: &Path, format: SpriteFormat) -> Result<()> {
        for picture in [&self.colours].into_iter().chain(&self.normals).filter(|&picture| picture != named) {
            OutputKind::Png.check_replaceable(picture)?;
        }
        let kind =
            if format == SpriteFormat::Godot { OutputKind::SpriteFrames } else { OutputKind::SpriteAtlas };
        kind.check_replaceable(&self.atlas)
    }
}

/// Gives each file its name, in order. None appears until all are whole.
pub fn publish(files: Vec<AtomicFile>) -> Result<()> {
    let mut files = files.into_iter();
    while let Some(file) = files.next() {
        if let Err(error) = file.publish() {
            // Any old picture has stayed, so the files that go with it must stay too.
            let kept =
                files.map(|file| format!(", and another of its files as `{}`", file.keep_aside().display()));
            return Err(Error::failed(format!("{error}{}", String::from_iter(kept))));
        }
    }
    Ok(())
}
