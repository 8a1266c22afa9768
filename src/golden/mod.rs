//! Golden-frame tests: stores some of a scene's frames, and later says whether and where they have changed.

mod difference;
mod store;

use std::fmt;
use std::path::{Path, PathBuf};

use difference::Difference;
use store::{Manifest, Store};

use crate::base::diagnostic::{printable, quoted};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::Picture;
use crate::eval::Evaluator;
use crate::render::cpu::Label;
use crate::render::{Backend, IdBuffer, PreparedAssets, Renderer};
use crate::scene::Scene;

const DEFAULT_COUNT: u32 = 5;
/// Rasterisers differ by a level in rounding, and on a few pixels at edges and between texels.
const GPU_LEVELS: u8 = 2;
const GPU_SHARE: f64 = 0.01;

#[derive(Clone, Debug)]
enum Choice {
    /// This many frames, evenly from the first to the last.
    Spread(u32),
    Times(Vec<f64>),
}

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
    store: Store,
    choice: Option<Choice>,
    backend: Backend,
    levels: Option<u8>,
    share: Option<f64>,
}

impl<'a> Golden<'a> {
    /// Takes the frames that were chosen at the last update, or else a spread of five.
    pub fn new(scene: &'a Scene, folder: impl AsRef<Path>) -> Self {
        let store = Store::new(folder.as_ref());
        Self { scene, store, choice: None, backend: Backend::Cpu, levels: None, share: None }
    }

    /// Takes the frames at exactly these times, in seconds.
    pub fn at(self, times: impl IntoIterator<Item = f64>) -> Self {
        Self { choice: Some(Choice::Times(times.into_iter().collect())), ..self }
    }

    /// Takes this many frames, evenly from the first to the last.
    pub fn spread(self, count: u32) -> Self {
        Self { choice: Some(Choice::Spread(count)), ..self }
    }

    /// Chooses what draws the frames.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// A pixel has changed if a channel is off by more than this, out of 255. The default is 0, or 2 on the GPU.
    pub fn tolerance(self, levels: u8) -> Self {
        Self { levels: Some(levels), ..self }
    }

    /// A frame passes if at most this share of its pixels has changed. The default is 0, or 0.01 on the GPU.
    pub fn max_changed(self, share: f64) -> Self {
        Self { share: Some(share), ..self }
    }

    /// Stores the frames, removes those that the last update stored at other times, and gives the times.
    pub fn update(&self) -> Result<Vec<f64>> {
        // With a new choice, a damaged list of the old one need not stand in the way.
        let old = self.store.manifest().or_else(|error| self.choice.as_ref().map(|_| None).ok_or(error))?;
        let new = self.choose(old.as_ref())?;
        let mut renderer = PreparedAssets::new(self.backend, &self.scene.assets)?.renderer(true);
        let frames = new.times.iter().map(|&t| self.draw(&mut renderer, t));
        self.store.replace(old.as_ref(), &new, frames)?;
        Ok(new.times)
    }

    /// Draws each frame and compares it with the stored one.
    ///
    /// For one that fails, the stored frame, the difference and the new frame are written side by side.
    pub fn compare(&self) -> Result<Vec<Comparison>> {
        if let Some(share) = self.share.filter(|share| !(0.0..=1.0).contains(share)) {
            return Err(Error::usage(format!(
                "the changed pixels can be from 0% to 100%, not {}%",
                share * 100.0
            )));
        }
        let mut renderer = PreparedAssets::new(self.backend, &self.scene.assets)?.renderer(true);
        let times = self.choose(self.store.manifest()?.as_ref())?.times;
        times.into_iter().map(|t| self.compare_frame(t, &self.draw(&mut renderer, t)?)).collect()
    }

    fn choose(&self, stored: Option<&Manifest>) -> Result<Manifest> {
        let stored = stored
            .map(|stored| stored.spread.map_or_else(|| Choice::Times(stored.times.clone()), Choice::Spread));
        let (spread, mut times) =
            match self.choice.clone().or(stored).unwrap_or(Choice::Spread(DEFAULT_COUNT)) {
                Choice::Times(times) => (None, times),
                Choice::Spread(count) => {
                    let (taken, last) =
                        (count.min(self.scene.frame_count()), f64::from(self.scene.frame_count() - 1));
                    let frame = |i| (last * f64::from(i) / f64::from(taken.max(2) - 1)).round();
                    // Whole milliseconds make short file names.
                    (
                        Some(count),
                        (0..taken).map(|i| (frame(i) / self.scene.fps() * 1000.0).round() / 1000.0).collect(),
                    )
                }
            };
        if times.is_empty() || !times.iter().all(|t| t.abs() <= limits::NUMBER) {
            return Err(Error::usage("a test needs at least one frame, at times within ±1e9 seconds"));
        }
        times.iter_mut().for_each(|t| *t += 0.0);
        times.sort_by(f64::total_cmp);
        times.dedup();
        Ok(Manifest { spread, times })
    }

    fn draw(&self, renderer: &mut Renderer, t: f64) -> Result<Picture> {
        let drawn = renderer.draw(Evaluator::new(self.scene).draw_list(t))?;
        Ok(self.scene.style.scaler().scale(drawn).take())
    }

    fn compare_frame(&self, t: f64, actual: &Picture) -> Result<Comparison> {
        let failed = |words| Ok(Comparison { t, changed: 1.0, failure: Some(words), picture: None });
        let expected = match self.store.frame(t) {
            Ok(expected) => expected,
            Err(words) => return failed(words),
        };
        let on_gpu = self.backend == Backend::Gpu;
        let levels = self.levels.unwrap_or(if on_gpu { GPU_LEVELS } else { 0 });
        let allowed = self.share.unwrap_or(if on_gpu { GPU_SHARE } else { 0.0 });
        let difference = Difference::between(&expected, actual, levels);
        let (changed, resized) = (difference.share(), expected.size() != actual.size());
        if changed <= allowed && !resized {
            self.store.clear_failure(t);
            return Ok(Comparison { t, changed, failure: None, picture: None });
        }

        let words = if resized {
            format!("the size changed from {} to {}", expected.size(), actual.size())
        } else {
            let labels =
                IdBuffer::draw(&self.scene.assets, Evaluator::new(self.scene).draw_list(t), Label::Draw);
            let (count, most, places) =
                (difference.count(), difference.most(), self.name(difference.objects_under(&labels)));
            let limit = if allowed > 0.0 { format!("; {} may", percent(allowed)) } else { String::new() };
            format!(
                "{} of the pixels changed ({count}, by up to {most} of 255{limit}), on {places}",
                percent(changed)
            )
        };
        let picture = self.store.write_failure(t, &difference.side_by_side())?;
        Ok(Comparison { t, changed, failure: Some(words), picture: Some(picture) })
    }

    /// Puts into words what is under the changed pixels, given each object's share of them.
    fn name(&self, shares: Vec<(Option<usize>, f64)>) -> String {
        const NAMED: usize = 8;
        let name = |&(object, share): &(Option<usize>, f64)| match object {
            None => format!("the background ({})", percent(share)),
            Some(index) => {
                let role = if index < self.scene.actor_count { "actor" } else { "prop" };
                format!("the {role} {} ({})", quoted(&self.scene.objects[index].name), percent(share))
            }
        };
        let others = (shares.len() > NAMED).then(|| format!("and {} more", shares.len() - NAMED));
        shares.iter().take(NAMED).map(name).chain(others).collect::<Vec<_>>().join(", ")
    }
}

/// With enough decimals that a single pixel does not round to nothing.
fn percent(share: f64) -> String {
    let decimals = [0.1, 0.01, 0.001, 0.0001, 0.00001].iter().filter(|&&step| share < step).count();
    format!("{:.decimals$}%", share * 100.0)
}

/// How one frame compares with its golden. `Display` says what changed, and where.
#[derive(Clone, Debug)]
pub struct Comparison {
    t: f64,
    changed: f64,
    failure: Option<String>,
    picture: Option<PathBuf>,
}

impl Comparison {
    /// In seconds.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// Whether the golden exists and the frame matches it, within the tolerance.
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// The share of the pixels that changed, from 0 to 1. Without a golden, it is 1.
    pub fn changed(&self) -> f64 {
        self.changed
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at t={}: {}", self.t, printable(self.failure.as_deref().unwrap_or("it matches")))?;
        match &self.picture {
            Some(path) => {
                write!(f, "\n  expected, difference and actual: {}", printable(&path.to_string_lossy()))
            }
            None => Ok(()),
        }
    }
}
