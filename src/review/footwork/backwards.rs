//! `walks-backwards`: an actor that faces away from its travel.

use std::ops::Range;

use glam::DVec3;

use super::{LEAST_SPEED, Walk};
use crate::base::diagnostic::{Fault, decimal};
use crate::review::notes::{Note, length, name, runs};

/// A shorter time going backwards, in seconds, is a turn or a recoil.
const LONGEST_RECOIL: f64 = 0.8;
/// The cosine of about 115 degrees, between an actor's front and its travel.
const BACKWARDS: f64 = -0.42;

impl Walk<'_> {
    pub(super) fn backwards(&self) -> Vec<Note> {
        let (count, reach) = (self.moments.len(), self.trace.samples_in(0.15).max(1));
        let is_backwards = |index: usize| {
            let (around, own) = (index.saturating_sub(reach)..count.min(index + reach), &self.moments[index]);
            let velocity = self.travel(around.clone()) / (around.len() as f64 * self.trace.step);
            own.is_visible
                && velocity.length() > LEAST_SPEED * own.leg
                && velocity.z < BACKWARDS * velocity.length()
        };
        let note = |run: Range<usize>| {
            let travel = self.travel(run.clone());
            if !self.lasts(&run, LONGEST_RECOIL)
                || self.stepping(run.clone()).dot(travel.normalize_or_zero()) > 0.15
                || self.is_riding(&run)
            {
                return None;
            }
            let (angle, actor) =
                (decimal(travel.angle_between(DVec3::Z).to_degrees(), 0), name(self.scene, self.actor));
            let message =
                format!("{actor} goes {} facing {angle}° away from its travel", length(travel.length()));
            let help =
                "give its path's first key `\"rotY\": \"auto\"`, and no later key a `rotY`; a model faces +Z";
            Some(self.note(Fault::WalksBackwards, &run, message, help.to_owned(), &["path"]))
        };
        runs(count, reach, is_backwards).into_iter().filter_map(note).collect()
    }

    /// The way that the legs are walking, in the actor's axes, with a length of up to 1: a foot goes that way while it is high.
    fn stepping(&self, samples: Range<usize>) -> DVec3 {
        let (mut sum, mut most) = (DVec3::ZERO, 1e-12);
        for leg in &self.trace.samples {
            let height = |index: usize| leg[index].soles[leg[index].lowest()].y;
            let usual = samples.clone().map(height).sum::<f64>() / samples.len() as f64;
            for index in samples.clone() {
                let moved = self.own_move(index, |own| {
                    self.trace.placements[index].transform_vector3(leg[own].ankle - leg[own].hip)
                });
                (sum, most) = (
                    sum + moved * (height(index) - usual),
                    most + moved.length() * (height(index) - usual).abs(),
                );
            }
        }
        sum / most
    }
}
