//! The folder that holds one scene's goldens: a PNG for each time, and `frames.json` to list them.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::base::picture::Picture;
use crate::files::{self, Store};
use crate::output::{AtomicFile, OutputKind, file, refuse_to_overwrite_inputs};
use crate::scene::Scene;

const MANIFEST_NAME: &str = "frames.json";
/// An update holds this much of its new frames in memory, and any more in the system's folder for temporary files.
const MAX_BYTES_IN_MEMORY: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct GoldenFolder {
    path: PathBuf,
}

impl GoldenFolder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.path.join(MANIFEST_NAME)
    }

    /// `None` before the first update.
    pub fn read_manifest(&self) -> Result<Option<Manifest>> {
        let path = self.manifest_path();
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
        scene: &Scene,
        old: Option<&Manifest>,
        new: &Manifest,
        mut draw: impl FnMut(f64) -> Result<Picture>,
    ) -> Result<()> {
        let old_frames = self.frame_paths(old);
        let new_frames = self.frame_paths(Some(new));
        refuse_to_overwrite_inputs(scene.files(), old_frames.union(&new_frames).cloned())?;
        OutputKind::GoldenManifest.check_replaceable(&self.manifest_path())?;
        // A frame that the list names is a golden, even if it is damaged.
        for path in new_frames.difference(&old_frames) {
            OutputKind::Png.check_replaceable(path)?;
        }

        // Until the last frame is drawn they are in a file with no name, which leaves nothing if the program is ended.
        let mut pngs = tempfile::spooled_tempfile(MAX_BYTES_IN_MEMORY);
        let mut changed = Vec::new();
        for &t in &new.times {
            let frame = draw(t)?;
            if self.read_frame(t).as_ref() != Ok(&frame) {
                let png = frame.to_png();
                pngs.write_all(&png).map_err(cannot_hold)?;
                changed.push((t, png.len()));
            }
        }

        // The manifest is the output's file 0, and the frames are numbered after it.
        let output = AtomicFile::new(&self.manifest_path())?;
        output.write(0, new.to_json().as_bytes())?;
        pngs.rewind().map_err(cannot_hold)?;
        for (number, &(_, length)) in (1..).zip(&changed) {
            let mut png = vec![0; length];
            pngs.read_exact(&mut png).map_err(cannot_hold)?;
            output.write(number, &png)?;
        }
        let published_frames = output.publish_all((1..).zip(changed.iter().map(|&(t, _)| frame_name(t))));
        let published_manifest = output.publish();
        published_frames.and(published_manifest)?;

        for path in old_frames.difference(&new_frames) {
            file::remove(path);
        }
        for &t in old.iter().flat_map(|old| &old.times).chain(&new.times) {
            self.remove_difference(scene, t);
        }
        Ok(())
    }

    /// Writes the picture that shows how a frame failed, and returns its path.
    pub fn write_difference(&self, scene: &Scene, t: f64, picture: &Picture) -> Result<PathBuf> {
        let path = self.difference_path(t);
        check_difference_replaceable(scene, &path)?;
        file::write(&path, &picture.to_png())?;
        Ok(path)
    }

    pub fn remove_difference(&self, scene: &Scene, t: f64) {
        let path = self.difference_path(t);
        if exists(&path) && check_difference_replaceable(scene, &path).is_ok() {
            file::remove(&path);
        }
    }

    fn frame_paths(&self, manifest: Option<&Manifest>) -> BTreeSet<PathBuf> {
        let times = manifest.iter().flat_map(|manifest| &manifest.times);
        times.map(|&t| self.path.join(frame_name(t))).collect()
    }

    fn difference_path(&self, t: f64) -> PathBuf {
        self.path.join(format!("t{t}.diff.png"))
    }
}

fn check_difference_replaceable(scene: &Scene, path: &Path) -> Result<()> {
    refuse_to_overwrite_inputs(scene.files(), [path.to_owned()])?;
    OutputKind::Png.check_replaceable(path)
}

fn cannot_hold(cause: io::Error) -> Error {
    Error::failed(format!("cannot hold the new frames in a temporary file: {cause}"))
}

fn frame_name(t: f64) -> String {
    format!("t{t}.png")
}

/// Goldens are not inputs of a scene, so they are on the disk, and no root confines them.
fn exists(path: &Path) -> bool {
    Store::default().exists(path)
}
