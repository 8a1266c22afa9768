//! Chooses where a prop is put down.

use glam::DVec3;

use super::body::yaw;
use super::director::{Director, Task};
use super::movement::across;
use super::props::Prop;
use crate::base::diagnostic::{Code, Finding};
use crate::base::ids::ObjectId;
use crate::compile::bake::top::top;
use crate::scene::Target;

/// What is put down stays this far from the edge and from other props, in metres, if there is room.
const MARGIN: f64 = 0.06;

impl Director<'_> {
    pub(super) fn note_if_unsupported(&mut self, task: &Task, base: DVec3) {
        let is_on_floor = (base.y - self.placing(task.who, task.start).position.y).abs() < MARGIN;
        let under = self.obstacles.hits(
            base + DVec3::Y * MARGIN,
            DVec3::Y * -2.0 * MARGIN,
            &self.frame(task.start),
            |_| true,
        );
        if !is_on_floor && under.is_empty() {
            let message =
                format!("{} is left in the air, as nothing is under that point", self.name(task.prop()));
            self.notes.push((
                Finding::note(Code::CannotAct, message).help("give `on` the name of a prop"),
                task.place().clone(),
            ));
        }
    }

    /// The point that the bottom of a prop is put on.
    pub(super) fn resting_place(&self, task: &Task, prop: ObjectId) -> Result<DVec3, Finding> {
        let (actor, radius) = (&self.actors[task.who], self.props[&prop].radius);
        let here = self.placing(task.who, task.start.max(actor.free_at()));
        let support = match task.beat.focus.as_ref().map(|focus| focus.target) {
            None => {
                return Ok(
                    here.position + yaw(here.heading) * DVec3::Z * (actor.body.size.radius + 0.15 + radius)
                );
            }
            Some(Target::Object(support)) => support,
            Some(target) => return Ok(self.locate(target, task.start)),
        };
        let name = self.name(support);
        if support == prop {
            return Err(self.cannot(task, "`on` names that same prop").help("name what it is to rest on"));
        }
        if self.can_move(support) {
            return Err(self
                .cannot(task, &format!("{name} does not stay where it is"))
                .help("use `give` for an actor"));
        }
        let surface =
            top(&self.table.objects, self.assets, support, &self.frame(task.start)).ok_or_else(|| {
                self.cannot(task, &format!("{name} has no face that looks up")).help("give `on` a point")
            })?;
        let taken: Vec<_> = self.props.values().filter(|other| other.holder().is_none()).collect();
        let room = radius + MARGIN;
        let from = self.trunk(task.who, here.t);
        let cost = |point: &DVec3| {
            let overlap = |other: &&Prop| {
                let centre = self.prop_centre(other, f64::INFINITY);
                if (centre.y - other.half_height - point.y).abs() < room {
                    (other.radius + room - across(centre, *point)).max(0.0)
                } else {
                    0.0
                }
            };
            // Away from the edge: the surface must go on beyond the point, on the side away from its middle.
            let beyond = *point + (*point - surface.middle).normalize_or_zero() * room;
            let overhang =
                surface.points.iter().map(|other| across(*other, beyond)).fold(f64::INFINITY, f64::min);
            let ahead = from + yaw(here.heading) * DVec3::Z * (actor.body.size.radius + room);
            across(ahead, *point)
                + 20.0 * ((overhang - 0.03).max(0.0) + taken.iter().map(overlap).sum::<f64>())
        };
        let step = surface.points.len().div_ceil(200).max(1);
        let costed = surface
            .points
            .iter()
            .step_by(step | 1)
            .chain([&surface.middle])
            .map(|point| (cost(point), *point));
        Ok(costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(surface.middle, |(_, point)| point))
    }
}
