//! The folder that holds one scene's goldens: a PNG for each time, and `frames.json` to list them.

use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::base::picture::Picture;
use crate::files::{self, Store};
use crate::output::{AtomicFile, file};

const MANIFEST_NAME: &str = "frames.json";

#[derive(Clone, Debug)]
pub struct GoldenFolder {
    path: PathBuf,
}

impl GoldenFolder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    /// `None` before the first update.
    pub fn read_manifest(&self) -> Result<Option<Manifest>> {
        let path = self.path.join(MANIFEST_NAME);
        if !exists(&path) {
            return Ok(None);
        }
        let bytes = files::read(&path).map_err(|finding| Error::failed(finding.message()))?;
        Manifest::from_json(&bytes, &path).map(Some)
    }

    /// The stored frame, or why there is none.
    pub fn read_frame(&self, t: f64) -> Result<Picture, String> {
        let path = self.path.join(frame_name(t));
        let subject = format!("the golden {}", quoted_path(&path));
        if !exists(&path) {
            return Err(format!("{subject} is missing"));
        }
        let picture = files::read(&path).and_then(|bytes| files::decode_image(&bytes, None, &subject));
        picture.map_err(|finding| finding.message().to_owned())
    }

    /// Stores the `new` frames, which `draw` makes from their times, in place of the `old`.
    ///
    /// Nothing changes until every frame is drawn. A frame that is the same keeps its file, so that version control
    /// shows only real changes.
    pub fn replace(
        &self,
        old: Option<&Manifest>,
        new: &Manifest,
        mut draw: impl FnMut(f64) -> Result<Picture>,
    ) -> Result<()> {
        // The manifest is the output's file 0, and the frames are numbered after it.
        let output = AtomicFile::new(&self.path.join(MANIFEST_NAME))?;
        let mut changed = Vec::new();
        for (number, &t) in (1..).zip(&new.times) {
            let frame = draw(t)?;
            if self.read_frame(t).as_ref() != Ok(&frame) {
                output.write(number, &frame.to_png())?;
                changed.push((number, t));
            }
        }
        output.write(0, new.to_json().as_bytes())?;
        for (number, t) in changed {
            output.publish_as(number, frame_name(t).as_ref())?;
        }
        output.publish()?;
        self.remove_outdated(old, new);
        Ok(())
    }

    /// Writes the picture that shows how a frame failed, and returns its path.
    pub fn write_difference(&self, t: f64, picture: &Picture) -> Result<PathBuf> {
        let path = self.difference_path(t);
        file::write(&path, &picture.to_png())?;
        Ok(path)
    }

    pub fn remove_difference(&self, t: f64) {
        file::remove(&self.difference_path(t));
    }

    /// Removes the differences of both lists' frames, and the frames that are no longer listed.
    fn remove_outdated(&self, old: Option<&Manifest>, new: &Manifest) {
        for &t in old.iter().flat_map(|old| &old.times).chain(&new.times) {
            self.remove_difference(t);
            if !new.times.contains(&t) {
                file::remove(&self.path.join(frame_name(t)));
            }
        }
    }

    fn difference_path(&self, t: f64) -> PathBuf {
        self.path.join(format!("t{t}.diff.png"))
    }
}

fn frame_name(t: f64) -> String {
    format!("t{t}.png")
}

/// Goldens are not inputs of a scene, so they are on the disk, and no root confines them.
fn exists(path: &Path) -> bool {
    Store::default().exists(path)
}
