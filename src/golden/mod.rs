//! Golden-frame tests: stores some of a scene's frames, and later says whether and where they have changed.

mod comparison;
mod difference;
mod folder;
mod manifest;

use std::path::Path;

pub use self::comparison::Comparison;
use self::comparison::describe_changes;
use self::difference::Difference;
use self::folder::GoldenFolder;
use self::manifest::{FrameChoice, Manifest};
use crate::base::diagnostic::decimal;
use crate::base::error::{Error, Result};
use crate::base::picture::Picture;
use crate::eval::Evaluator;
use crate::render::{Backend, PreparedAssets, Renderer};
use crate::scene::Scene;

const DEFAULT_SPREAD: u32 = 5;
/// Rasterisers differ by a level in rounding, and on a few pixels at edges and between texels.
const GPU_TOLERANCE: u8 = 2;
const GPU_MAX_CHANGED: f64 = 0.01;

/// A golden-frame test of one scene, whose frames are PNG files in a folder of their own.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// let scene = rigreel::Scene::load("scenes/minimal.json")?;
/// let golden = rigreel::Golden::new(&scene, folder.path());
/// golden.update()?;
/// for frame in golden.compare()? {
///     assert!(frame.passed(), "{frame}");
/// }
/// # Ok::<(), rigreel::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Golden<'a> {
    scene: &'a Scene,
    folder: GoldenFolder,
    /// `None` for the choice of the last update.
    choice: Option<FrameChoice>,
    backend: Backend,
    /// These two are `None` for the backend's default.
    tolerance: Option<u8>,
    max_changed: Option<f64>,
}

impl<'a> Golden<'a> {
    /// Takes the frames that were chosen at the last update, or else a spread of five.
    pub fn new(scene: &'a Scene, folder: impl AsRef<Path>) -> Self {
        let folder = GoldenFolder::new(folder.as_ref());
        Self { scene, folder, choice: None, backend: Backend::Cpu, tolerance: None, max_changed: None }
    }

    /// Takes the frames at exactly these times, in seconds.
    pub fn at(self, times: impl IntoIterator<Item = f64>) -> Self {
        Self { choice: Some(FrameChoice::Times(times.into_iter().collect())), ..self }
    }

    /// Takes this many frames, evenly from the first to the last.
    pub fn spread(self, count: u32) -> Self {
        Self { choice: Some(FrameChoice::Spread(count)), ..self }
    }

    /// Chooses what draws the frames.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// A pixel has changed if a channel is off by more than this, out of 255. The default is 0, or 2 on the GPU.
    pub fn tolerance(self, levels: u8) -> Self {
        Self { tolerance: Some(levels), ..self }
    }

    /// A frame passes if at most this share of its pixels has changed. The default is 0, or 0.01 on the GPU.
    pub fn max_changed(self, share: f64) -> Self {
        Self { max_changed: Some(share), ..self }
    }

    /// Stores the frames, removes those that the last update stored at other times, and gives the times.
    pub fn update(&self) -> Result<Vec<f64>> {
        let old = match self.folder.read_manifest() {
            // With a new choice, a damaged list of the old one need not stand in the way.
            Err(_) if self.choice.is_some() => None,
            read => read?,
        };
        let new = self.choose_frames(old.as_ref())?;
        let mut renderer = self.renderer()?;
        self.folder.replace(self.scene, old.as_ref(), &new, |t| self.draw(&mut renderer, t))?;
        Ok(new.times)
    }

    /// Draws each frame and compares it with the stored one.
    ///
    /// For one that fails, the stored frame, the difference and the new frame are written side by side.
    pub fn compare(&self) -> Result<Vec<Comparison>> {
        if let Some(share) = self.max_changed
            && !(0.0..=1.0).contains(&share)
        {
            let message =
                format!("the changed pixels can be from 0% to 100%, not {}%", decimal(share * 100.0, 6));
            return Err(Error::usage(message));
        }
        let mut renderer = self.renderer()?;
        let times = self.choose_frames(self.folder.read_manifest()?.as_ref())?.times;
        times.into_iter().map(|t| self.compare_frame(&mut renderer, t)).collect()
    }

    fn choose_frames(&self, stored: Option<&Manifest>) -> Result<Manifest> {
        let choice = match (&self.choice, stored) {
            (Some(choice), _) => choice.clone(),
            (None, Some(stored)) => stored.choice(self.scene, &self.folder.manifest_path())?,
            (None, None) => FrameChoice::Spread(DEFAULT_SPREAD),
        };
        Manifest::new(self.scene, choice)
    }

    fn renderer(&self) -> Result<Renderer> {
        Ok(PreparedAssets::new(self.backend, &self.scene.assets)?.renderer(true))
    }

    fn draw(&self, renderer: &mut Renderer, t: f64) -> Result<Picture> {
        let drawn = renderer.draw(Evaluator::new(self.scene).draw_list(t))?;
        Ok(self.scene.style.scaler().scale(drawn).take())
    }

    fn compare_frame(&self, renderer: &mut Renderer, t: f64) -> Result<Comparison> {
        let expected = match self.folder.read_frame(t) {
            Ok(expected) => expected,
            Err(why) => return Ok(Comparison { t, changed: 1.0, failure: Some(why), picture: None }),
        };
        let actual = self.draw(renderer, t)?;
        let is_on_gpu = self.backend == Backend::Gpu;
        let tolerance = self.tolerance.unwrap_or(if is_on_gpu { GPU_TOLERANCE } else { 0 });
        let max_changed = self.max_changed.unwrap_or(if is_on_gpu { GPU_MAX_CHANGED } else { 0.0 });
        let difference = Difference::between(&expected, &actual, tolerance);
        let changed = difference.changed_share();
        let failure = if expected.size() != actual.size() {
            format!("the size changed from {} to {}", expected.size(), actual.size())
        } else if changed <= max_changed {
            self.folder.remove_difference(self.scene, t);
            return Ok(Comparison { t, changed, failure: None, picture: None });
        } else {
            describe_changes(self.scene, t, &difference, max_changed)
        };
        let picture = self.folder.write_difference(self.scene, t, &difference.side_by_side())?;
        Ok(Comparison { t, changed, failure: Some(failure), picture: Some(picture) })
    }
}
