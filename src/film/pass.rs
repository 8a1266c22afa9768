//! Checks a film's pass, and chooses the depths that a depth pass spans.

use std::ops::Range;

use super::Film;
use crate::base::diagnostic::decimal;
use crate::base::error::{Error, Result};
use crate::eval::Evaluator;
use crate::render::{self, Backend, Pass};
use crate::scene::Scene;

/// The depths are measured in this many frames of the whole film, so that all its shards and stills agree.
const MEASURED_FRAMES: u32 = 12;
/// The far end is at most a few times the depth that most pixels are within, or else a floor that runs to the horizon would
/// leave the rest white.
const MOST_PIXELS: f64 = 0.9;
const FAR_FACTOR: f32 = 3.0;

impl Film<'_> {
    pub(super) fn check_pass(&self, notes: &mut Vec<String>) -> Result<()> {
        if self.pass.is_some() && self.backend != Backend::Cpu {
            return Err(Error::usage("only the CPU draws passes; leave out `--backend`"));
        }
        match &self.depth_range {
            Some(_) if self.pass != Some(Pass::Depth) => {
                Err(Error::usage("a range of depths is only for the depth pass"))
            }
            Some(Range { start, end })
                if !(0.0 <= *start && (*start as f32) < *end as f32 && *end <= 1e9) =>
            {
                Err(Error::usage(format!(
                    "the depths must rise from at least 0 to at most 1e9, and not run from {start} to {end}"
                )))
            }
            None if let Some(Range { start, end }) = self.depths() => {
                let [near, far] = [start, end].map(|depth| decimal(depth, 6));
                notes.push(format!(
                    "white is {near} m from the camera, and black is {far} m; `--depth-range` sets those"
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Returns the depths, in metres, that are drawn as white and as black. `None` unless the pass is [`Pass::Depth`].
    pub fn depths(&self) -> Option<Range<f64>> {
        let measured = || self.measured_depths.get_or_init(|| measure(self.scene)).clone();
        (self.pass == Some(Pass::Depth)).then(|| self.depth_range.clone().unwrap_or_else(measured))
    }
}

fn measure(scene: &Scene) -> Range<f64> {
    let mut evaluator = Evaluator::new(scene);
    let mut depths = Vec::new();
    for index in 0..MEASURED_FRAMES {
        let t = scene.duration() * f64::from(index) / f64::from(MEASURED_FRAMES - 1);
        let all = render::depths(&scene.assets, evaluator.draw_list(t));
        // A sample keeps the memory small at any resolution.
        depths.extend(all.iter().step_by(all.len() / 50_000 + 1).filter(|depth| depth.is_finite()));
    }
    depths.sort_unstable_by(f32::total_cmp);
    let (Some(&near), Some(&farthest)) = (depths.first(), depths.last()) else { return 0.0..1.0 };
    let far = farthest.min(FAR_FACTOR * depths[((depths.len() - 1) as f64 * MOST_PIXELS) as usize]);
    // With room beyond, the far side of a lone figure still stands out from the background.
    let far = f64::from(far + 0.25 * (far - near).max(0.05 * far));
    // The far end has three significant digits.
    let steps = libm::pow(10.0, 2.0 - libm::floor(libm::log10(far)));
    (f64::from(near) * steps).floor().max(0.0) / steps..(far * steps).ceil() / steps
}
