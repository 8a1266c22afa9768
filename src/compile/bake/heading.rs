//! Turns a path's `rotY` into a curve, with `"auto"` as the way that the path goes.

use glam::DVec3;

use super::path::{Segment, jump_times, segments};
use crate::anim::{Curve, Ease};
use crate::base::math::yaw_of;
use crate::document::Path;

/// The seconds that a turn at a corner takes.
const TURN: f64 = 0.5;
/// Headings are worked out this many times a second, and at most this many times.
const RATE: f64 = 30.0;
const MAX_SAMPLES: f64 = 200_000.0;

/// In degrees. `resting` is the Y of `rotation`, and `front` is how far the model's own front is turned from +Z.
pub fn curve(path: &Path, positions: Option<&Curve<DVec3>>, resting: f64, front: f64) -> Option<Curve<f64>> {
    let mut written = path.rot_y.clone();
    written.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_steered = written.iter().any(|key| key.1.is_none());
    let (segments, jumps) = match positions {
        Some(positions) if is_steered => (segments(positions), jump_times(positions)),
        _ => (Vec::new(), Vec::new()),
    };
    let steering = Steering { segments, jumps, resting, front };
    let mut keys: Vec<(f64, f64)> = Vec::new();
    let mut eases = path.eases.clone();
    let mut whole_turns = 0.0;
    for (index, &(start, angle)) in written.iter().enumerate() {
        if let Some(angle) = angle {
            if index > 0 && written[index - 1].1.is_none() {
                whole_turns = unwrapped(angle, keys.last().map_or(angle, |key| key.1)) - angle;
            }
            keys.push((start, angle + whole_turns));
            continue;
        }
        let end = match written.get(index + 1) {
            Some(&(t, Some(_))) => t - TURN,
            Some(&(t, None)) => t,
            None => steering.stop().unwrap_or(start),
        };
        let end = end.max(start);
        steering.add_keys(start, end, &mut keys);
        eases.retain(|&(t, _)| t < start || t > end);
    }
    Some(Curve::new(keys, Ease::Linear)?.eased(&eases))
}

/// `angle`, plus the whole turns that bring it nearest to `near`.
fn unwrapped(angle: f64, near: f64) -> f64 {
    angle + 360.0 * ((near - angle) / 360.0).round()
}

struct Steering {
    segments: Vec<Segment>,
    /// The times at which the path jumps.
    jumps: Vec<f64>,
    resting: f64,
    front: f64,
}

impl Steering {
    /// When the path last moves.
    fn stop(&self) -> Option<f64> {
        Some(self.segments.last()?.end)
    }

    /// While the object waits, it faces as it last went, or else as it first will. `None` if it never moves.
    fn direction(&self, t: f64) -> Option<f64> {
        let index = self.segments.partition_point(|segment| segment.start <= t).saturating_sub(1);
        let offset = self.segments.get(index)?.offset;
        Some(yaw_of(offset) - self.front)
    }

    /// Adds the keys of one stretch of `"auto"`, with its corners rounded by a moving average. A jump is no corner.
    fn add_keys(&self, start: f64, end: f64, keys: &mut Vec<(f64, f64)>) {
        let moving_until = end.min(self.stop().unwrap_or(start));
        let count = ((moving_until.max(start) - start) * RATE).ceil().min(MAX_SAMPLES);
        let step = if count > 0.0 { (moving_until - start) / count } else { 0.0 };
        let mut previous = keys.last().map(|key| key.1);
        let mut samples = Vec::new();
        for t in (0..=count as u32).map(|sample| start + step * f64::from(sample)) {
            let angle = self.direction(t).or(previous).unwrap_or(self.resting);
            let angle = unwrapped(angle, previous.unwrap_or(angle));
            samples.push((t, angle));
            previous = Some(angle);
        }
        let widest = (TURN / 2.0 / step.max(1e-9)) as usize;
        let mut remaining = samples.as_slice();
        for &jump in &self.jumps[self.jumps.partition_point(|&jump| jump <= start)..] {
            let (before, after) = remaining.split_at(remaining.partition_point(|&(t, _)| t < jump));
            let Some(&(_, next)) = after.first() else { break };
            if let Some(&(_, last)) = before.last() {
                keys.extend(averaged(before, widest).chain([(jump, last), (jump, next)]));
            }
            remaining = after;
        }
        keys.extend(averaged(remaining, widest));
        if let Some(&(t, angle)) = keys.last()
            && t < end
        {
            keys.push((end, angle));
        }
    }
}

/// A moving average of the angles, over at most `widest` samples each way.
fn averaged(samples: &[(f64, f64)], widest: usize) -> impl Iterator<Item = (f64, f64)> {
    samples.iter().enumerate().map(move |(index, &(t, _))| {
        let radius = widest.min(index).min(samples.len() - 1 - index);
        let near = &samples[index - radius..=index + radius];
        (t, near.iter().map(|(_, angle)| angle).sum::<f64>() / near.len() as f64)
    })
}
