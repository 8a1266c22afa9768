//! `off-ground`: feet that hover or sink.

use std::ops::Range;

use glam::DVec3;

use super::{Moment, Walk, floor};
use crate::base::diagnostic::{Fault, decimal};
use crate::review::notes::{Note, length, name, runs};

const LEAST_GAP: f64 = 0.06;
/// Hips that are this near a surface are sitting or lying on it.
const SEATED: f64 = 0.35;
/// A shorter time off the ground, in seconds, is a leap.
const LONGEST_LEAP: f64 = 1.2;

impl Walk<'_> {
    pub(super) fn off_ground(&self) -> Vec<Note> {
        // No change of its height would keep both feet on a stair.
        let ground = self.object().ground.as_ref();
        let is_on_stairs = |t: f64| {
            ground.is_some_and(|own| {
                [-0.4, 0.4].iter().any(|lag| (own.sample(t + lag) - own.sample(t)).abs() > 0.02)
            })
        };
        let gap = |index: usize| {
            Some(&self.moments[index])
                .filter(|own| own.is_visible && !is_on_stairs(index as f64 * self.trace.step))
                .and_then(|own| Some(own.floor?.1 / own.leg))
                .unwrap_or(0.0)
        };
        let (count, is_sunk) = (self.moments.len(), |index: &usize| gap(*index) < -LEAST_GAP);
        let hovering = runs(count, 0, |index| gap(index) > LEAST_GAP);
        // A toe may dip at each step.
        let mut sinking = runs(count, self.trace.samples_in(0.4), |index| is_sunk(&index));
        sinking.retain(|run| 2 * run.clone().filter(is_sunk).count() > run.len());
        let note = |run: Range<usize>| {
            let middle = run.start.midpoint(run.end);
            let mut floors: Vec<_> = self.moments[run.clone()].iter().filter_map(|own| own.floor).collect();
            floors.sort_by(|a, b| a.1.total_cmp(&b.1));
            // Low in the range, where a foot is down.
            let &(floor, gap) = floors.get(floors.len() / 4).filter(|_| self.lasts(&run, LONGEST_LEAP))?;
            let (actor, floor, amount) =
                (name(self.scene, self.actor), name(self.scene, floor), length(gap.abs()));
            let (message, way) = if gap > 0.0 {
                (format!("the feet of {actor} hover {amount} over {floor}"), "lower")
            } else {
                (format!("the feet of {actor} sink {amount} through {floor}"), "raise")
            };
            let field =
                if self.object().path.is_some() { "each `pos` of its path" } else { "its `position`" };
            let help = format!("{way} the Y of {field} by {}", decimal(gap.abs(), 2));
            (gap < 0.0 || !self.is_propped(middle))
                .then(|| self.note(Fault::OffGround, &run, message, help, &["path", "position"]))
        };
        hovering.into_iter().chain(sinking).filter_map(note).collect()
    }

    /// Whether something other than its feet bears it, as when it sits or stands on its hands.
    fn is_propped(&self, index: usize) -> bool {
        let (Moment { pelvis, leg, .. }, t) = (&self.moments[index], index as f64 * self.trace.step);
        let vertices =
            self.scene.pose(t).actors().nth(self.actor).map_or(Vec::new(), |actor| actor.vertices());
        let lowest = vertices.into_iter().map(DVec3::from).min_by(|a, b| a.y.total_cmp(&b.y));
        let rests = |point: DVec3, within: f64| {
            floor(self.scene, self.solids, point, *leg, t, self.actor)
                .is_some_and(|(_, gap)| gap < within * leg)
        };
        rests(*pelvis, SEATED) || lowest.is_some_and(|lowest| rests(lowest, LEAST_GAP))
    }
}
