//! Keeps an actor clear of the others, whether they stand or move.

use super::actor::Posture;
use super::director::Director;
use super::movement::{Placing, across};
use crate::base::ids::ObjectId;
use crate::compile::route::Disc;
use crate::document::NamedTime;
use crate::eval::Frame;

/// Two actors collide if they are nearer than this share of their radii together.
const TOUCHING: f64 = 0.85;
/// The seconds between the moments at which two actors' places are compared.
const COLLISION_STEP: f64 = 0.1;
/// The most such moments in one move.
const MAX_COLLISION_STEPS: f64 = 3000.0;

impl Director<'_> {
    /// The others, where they come to rest, and the props that lie about.
    pub(super) fn discs(&self, who: ObjectId, t: f64) -> Vec<Disc> {
        let frame = self.frame(t);
        let mut discs = self.prop_discs(who);
        for other in
            self.others(who).filter(|&other| self.may_be_there(other, &frame) && !self.moves_by_itself(other))
        {
            let (radius, settled) =
                (self.actors[other].body.size.radius, t.max(self.actors[other].free_at()));
            let (feet, trunk) = (self.placing(other, settled).position, self.trunk(other, settled));
            discs.push(Disc { object: other, centre: trunk, radius });
            if feet != trunk {
                discs.push(Disc { object: other, centre: feet, radius: radius / 2.0 });
            }
            if self.actors[other].posture == Posture::Lying {
                discs.push(Disc { object: other, centre: trunk + 0.6 * (trunk - feet), radius });
            }
        }
        discs
    }

    /// The first actor that someone who follows these keys, and then stands, would run into; and where.
    pub(super) fn collision(&self, who: ObjectId, keys: &[Placing]) -> Option<Disc> {
        let (first, last) = (keys.first()?, keys.last()?);
        let size = self.actors[who].body.size;
        let moving: Vec<_> = self
            .others(who)
            .filter(|&other| self.moves_by_itself(other) || self.actors[other].free_at() > first.t)
            .collect();
        if moving.is_empty() || across(first.position, last.position) == 0.0 {
            return None;
        }
        let later = moving
            .iter()
            .flat_map(|&other| self.actors[other].busy.iter().rev().take_while(|busy| busy.end > last.t));
        let spans = [first.t..last.t].into_iter().chain(later.map(|busy| busy.start.max(last.t)..busy.end));
        let mut times = spans.flat_map(|span| {
            let count = ((span.end - span.start) / COLLISION_STEP).ceil().clamp(1.0, MAX_COLLISION_STEPS);
            (0..=count as u32).map(move |step| span.start + (span.end - span.start) * f64::from(step) / count)
        });
        times.find_map(|t| {
            let next = keys.partition_point(|key| key.t < t).clamp(1, keys.len() - 1);
            let [from, to] = [keys[next - 1], keys[next]];
            let here = from.position.lerp(to.position, ((t - from.t) / (to.t - from.t)).min(1.0));
            moving.iter().find_map(|&other| {
                let (centre, radius) = (self.trunk(other, t), self.actors[other].body.size.radius);
                // Two who start close together may part.
                let least = (TOUCHING * (radius + size.radius))
                    .min(0.95 * across(first.position, self.trunk(other, first.t)));
                let touches = across(here, centre) < least && (here.y - centre.y).abs() < size.height / 2.0;
                (touches && self.may_be_there(other, &self.frame(t))).then_some(Disc {
                    object: other,
                    centre,
                    radius,
                })
            })
        })
    }

    /// What rides on an actor is not in anyone's way.
    fn others(&self, who: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.actors.keys().filter(move |&other| other != who && !self.table.objects[other].is_attached())
    }

    /// Named times are not known yet, so an actor that appears or vanishes at one counts as always there.
    fn may_be_there(&self, actor: ObjectId, frame: &Frame) -> bool {
        frame.is_visible(actor)
            || self.table.sources[actor]
                .written
                .path
                .visible
                .iter()
                .any(|key| NamedTime::is_placeholder(key.0))
    }

    fn moves_by_itself(&self, actor: ObjectId) -> bool {
        self.actors[actor].why_immobile.is_some()
            && (self.table.objects[actor].travels() || !self.actors[actor].is_played)
    }
}
