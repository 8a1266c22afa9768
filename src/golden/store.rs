//! The folder that holds one scene's goldens: a PNG for each time, and `frames.json` to list them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::picture::Picture;
use crate::files;
use crate::output::AtomicFile;

const MANIFEST: &str = "frames.json";
const FORMAT: u64 = 1;

/// Which frames are stored. Without it, a deleted golden could not be told from one that was never wanted.
pub struct Manifest {
    /// How many frames were asked for, if they are a spread. The spread follows the film's length.
    pub spread: Option<u32>,
    pub times: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

fn frame_name(t: f64) -> String {
    format!("t{t}.png")
}

impl Store {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let path = self.folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let name = quoted(&path.to_string_lossy());
        let bytes = files::read(&path).map_err(|finding| Error::failed(finding.message()))?;
        let json: Value = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .unwrap_or_default();
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(Error::failed(format!(
                "{name} is format {format}, and this rigreel reads format {FORMAT}"
            )));
        }
        let times = json["times"].as_array().and_then(|times| times.iter().map(Value::as_f64).collect());
        let times = times.ok_or_else(|| {
            Error::failed(format!("{name} is damaged; restore it, or delete it and update"))
        })?;
        Ok(Some(Manifest { spread: json["spread"].as_u64().and_then(|count| count.try_into().ok()), times }))
    }

    /// The stored frame, or why there is none.
    pub fn frame(&self, t: f64) -> Result<Picture, String> {
        let path = self.folder.join(frame_name(t));
        let what = format!("the golden {}", quoted(&path.to_string_lossy()));
        if !path.exists() {
            return Err(format!("{what} is missing"));
        }
        let picture = files::read(&path).and_then(|bytes| files::decode_image(&bytes, None, &what));
        picture.map_err(|finding| finding.message().to_owned())
    }

    /// Nothing changes until every frame is drawn. A frame that is the same keeps its file, so that version
    /// control shows only real changes.
    pub fn replace(
        &self,
        old: Option<&Manifest>,
        new: &Manifest,
        frames: impl Iterator<Item = Result<Picture>>,
    ) -> Result<()> {
        let staging = AtomicFile::new(&self.folder.join(MANIFEST))?;
        let mut changed = Vec::new();
        for ((index, &t), frame) in (1..).zip(&new.times).zip(frames) {
            let frame = frame?;
            if self.frame(t).as_ref() != Ok(&frame) {
                staging.write(index, &frame.to_png())?;
                changed.push((index, t));
            }
        }
        let mut manifest = json!({"format": FORMAT, "times": new.times});
        if let Some(count) = new.spread {
            manifest["spread"] = count.into();
        }
        staging.write(0, format!("{manifest}\n").as_bytes())?;
        for (index, t) in changed {
            staging.publish_as(index, frame_name(t).as_ref())?;
        }
        staging.publish()?;

        for &t in old.iter().flat_map(|old| &old.times).chain(&new.times) {
            self.clear_failure(t);
            if !new.times.contains(&t) {
                _ = std::fs::remove_file(self.folder.join(frame_name(t)));
            }
        }
        Ok(())
    }

    fn failure_path(&self, t: f64) -> PathBuf {
        self.folder.join(format!("t{t}.diff.png"))
    }

    pub fn write_failure(&self, t: f64, picture: &Picture) -> Result<PathBuf> {
        let path = self.failure_path(t);
        let staging = AtomicFile::new(&path)?;
        staging.write(0, &picture.to_png())?;
        staging.publish().map(|_| path)
    }

    pub fn clear_failure(&self, t: f64) {
        _ = std::fs::remove_file(self.failure_path(t));
    }
}
