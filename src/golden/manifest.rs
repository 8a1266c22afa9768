//! Which of a scene's frames are its goldens, and the JSON that lists them.

use std::path::Path;

use serde_json::{Value, json};

use crate::base::diagnostic::{counted, quoted_path};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::scene::Scene;

const FORMAT: u64 = 1;
/// A spread that was stored for a shorter film may ask for this many frames more than it lists.
const MAX_UNSTORED_FRAMES: usize = 100;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug)]
pub enum FrameChoice {
    /// This many frames, evenly from the first to the last.
    Spread(u32),
    /// In seconds.
    Times(Vec<f64>),
}

/// The list of the stored frames. Without it, a deleted golden could not be told from one that was never wanted.
pub struct Manifest {
    /// How many frames were asked for, if they are a spread. A spread follows the film's length.
    spread: Option<u32>,
    /// In seconds.
    pub times: Vec<f64>,
}

impl Manifest {
    /// The times are sorted, and have no repeats.
    pub fn new(scene: &Scene, choice: FrameChoice) -> Result<Self> {
        let mut manifest = match choice {
            FrameChoice::Spread(count) => Self { spread: Some(count), times: spread_times(scene, count) },
            FrameChoice::Times(times) => Self { spread: None, times },
        };
        let times = &mut manifest.times;
        if !are_valid(times) {
            return Err(Error::usage("a test needs at least one frame, at times within ±1e9 seconds"));
        }
        for t in times.iter_mut() {
            // This turns -0 into 0, which would otherwise name another file.
            *t += 0.0;
        }
        times.sort_by(f64::total_cmp);
        times.dedup();
        Ok(manifest)
    }

    /// `path` is only for messages.
    pub fn from_json(bytes: &[u8], path: &Path) -> Result<Self> {
        let name = quoted_path(path);
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let json: Value = serde_json::from_slice(text).unwrap_or_default();
        if let Some(format) = json["format"].as_u64()
            && format > FORMAT
        {
            return Err(Error::failed(format!(
                "{name} is format {format}, and this rigreel reads format {FORMAT}"
            )));
        }
        Self::from_fields(&json)
            .ok_or_else(|| Error::failed(format!("{name} is damaged; restore it, or delete it and update")))
    }

    fn from_fields(json: &Value) -> Option<Self> {
        let times: Vec<_> = json["times"].as_array()?.iter().map(Value::as_f64).collect::<Option<_>>()?;
        let spread = match json["spread"].as_f64() {
            None => None,
            Some(count) if (1.0..=u32::MAX.into()).contains(&count) => Some(count as u32),
            Some(_) => return None,
        };
        let are_times_usable = spread.is_some() || are_valid(&times);
        are_times_usable.then_some(Self { spread, times })
    }

    pub fn to_json(&self) -> String {
        let mut json = json!({"format": FORMAT, "times": self.times});
        if let Some(count) = self.spread {
            json["spread"] = count.into();
        }
        format!("{json}\n")
    }

    /// What was asked for when these frames were stored. `path` is only for messages.
    pub fn choice(&self, scene: &Scene, path: &Path) -> Result<FrameChoice> {
        let Some(count) = self.spread else { return Ok(FrameChoice::Times(self.times.clone())) };
        let stored = self.times.len();
        if count.min(scene.frame_count()) as usize > stored + MAX_UNSTORED_FRAMES {
            return Err(Error::failed(format!(
                "{} has a `spread` of {count}, but lists only {}; update it with `--count`",
                quoted_path(path),
                counted(stored, "frame", "frames")
            )));
        }
        Ok(FrameChoice::Spread(count))
    }
}

fn are_valid(times: &[f64]) -> bool {
    !times.is_empty() && times.iter().all(|t| t.abs() <= limits::NUMBER)
}

/// No more times than the film has frames. They are whole milliseconds, which make short file names.
fn spread_times(scene: &Scene, count: u32) -> Vec<f64> {
    let count = count.min(scene.frame_count());
    let last_frame = f64::from(scene.frame_count() - 1);
    let intervals = f64::from(count.max(2) - 1);
    let frames = (0..count).map(|index| (last_frame * f64::from(index) / intervals).round());
    frames.map(|frame| (frame / scene.fps() * 1000.0).round() / 1000.0).collect()
}
