//! Judges what else is in the picture: things in front of the subjects, and people at its edges.

use glam::{DVec2, DVec3};

use super::sight::Sight;
use super::stage::{Bulk, View};
use crate::base::ids::ObjectId;
use crate::eval::Projection;

/// Each of the picture's test points that shows some of the set, or someone else, close to the camera.
const SET_IN_FOREGROUND: f64 = 0.25;
const ACTOR_IN_FOREGROUND: f64 = 0.6;
/// Part of someone else is in front of the subjects, but not their face.
const HEADLESS: f64 = 1.0;
/// For each picture's height by which a head that is looked over takes more than `MAX_OVER_SHARE` of it.
const LOOMING_OVER: f64 = 10.0;
const MAX_OVER_SHARE: f64 = 0.55;
/// The same for the head of a subject other than the main one.
const LOOMING: f64 = 5.0;
const MAX_PARTNER_SHARE: f64 = 0.42;
/// The foreground is what is nearer than this share of the subjects' distance.
const FOREGROUND: f64 = 0.65;
/// Someone else is cut by the picture's edge all through the shot. It costs less if they are smaller than the picture.
const CUT_BY_EDGE: f64 = 1.5;
/// This share of that is added if it is so at the start or the end.
const AT_ENDS: f64 = 0.6;
/// It counts for `IN_A_WALK` as much if the subject walks this many of its heights.
const LONG_WALK: f64 = 0.5;
const IN_A_WALK: f64 = 0.55;
/// A head needs this many times its size of picture on each side of its middle.
const HEAD_ROOM: f64 = 0.7;
/// The trunk reaches this share of an actor's width to each side.
const TRUNK_WIDTH: f64 = 0.3;

impl Sight<'_> {
    /// Keeps the camera from looking through a doorway or past a pillar, or over a shoulder that was not asked for.
    pub fn foreground_cost(&self, views: &[View]) -> f64 {
        if self.is_angle_given() {
            return 0.0;
        }
        let is_stray = |object: ObjectId| self.is_stray(object);
        let tested = [0, views.len() / 2, views.len() - 1];
        let mut total = 0.0;
        for index in tested {
            let view = views[index];
            let projection = self.stage.projection(view);
            if let Some(surroundings) = &self.samples[index].surroundings {
                total +=
                    surroundings.actors.iter().map(|bulk| self.intrusion_cost(bulk, projection)).sum::<f64>();
            }
            let depth = FOREGROUND * view.position.distance(view.look);
            for point in [-0.9, -0.45, 0.0, 0.45, 0.9]
                .into_iter()
                .flat_map(|x| [DVec2::new(x, -0.25), DVec2::new(x, 0.55)])
            {
                let end = projection.in_world(point, depth);
                if self.stage.is_blocked_by_set(view.position, end, &is_stray) {
                    total += SET_IN_FOREGROUND;
                } else if let Some(surroundings) = &self.samples[index].surroundings
                    && self.stage.is_blocked_by_moving(surroundings, [view.position, end], &is_stray)
                {
                    total += ACTOR_IN_FOREGROUND;
                }
            }
        }
        total / tested.len() as f64 + self.edge_cost(views)
    }

    /// Whether the shot is not meant to show an object.
    fn is_stray(&self, object: ObjectId) -> bool {
        let composition = self.composition();
        composition.over != Some(object)
            && composition.subjects.iter().all(|subject| subject.object != object)
    }

    /// Others should be in the picture or out of it. Only the worst of them counts, since a crowd has to end somewhere.
    fn edge_cost(&self, views: &[View]) -> f64 {
        let mut costs = Vec::new();
        for (sample, &view) in self.samples.iter().zip(views) {
            let Some(surroundings) = &sample.surroundings else { continue };
            let projection = self.stage.projection(view);
            let others = surroundings.actors.iter().filter(|bulk| self.is_stray(bulk.actor));
            costs.push(others.map(|bulk| self.cropping_cost(bulk, projection)).fold(0.0, f64::max));
        }
        // Those who are walked past have to go through the edge, and so may anyone who walks by.
        let subject = self.composition().subjects[0].object;
        let weight = if self.stage.travel(subject, &self.shot.span) > LONG_WALK { IN_A_WALK } else { 1.0 };
        let at_ends = costs[0].max(costs[costs.len() - 1]);
        weight * (costs.iter().sum::<f64>() / costs.len() as f64 + AT_ENDS * at_ends)
    }

    /// The cost of an actor whose head is cut by any edge of the picture, or whose trunk is cut by a side.
    fn cropping_cost(&self, bulk: &Bulk, projection: Projection) -> f64 {
        let Some(head) = bulk.head else { return 0.0 };
        let camera = projection.camera.position;
        let middle = bulk.bounds.centre();
        let extent = bulk.bounds.max - bulk.bounds.min;
        let across = DVec3::Y.cross(camera - middle).normalize_or_zero();
        let of_head = [across, -across, DVec3::Y].map(|way| head.centre + way * HEAD_ROOM * head.size);
        let half_width = across * TRUNK_WIDTH * extent.with_y(0.0).max_element();
        let chest = middle.midpoint(head.centre);
        let of_trunk = [middle + half_width, middle - half_width, chest + half_width, chest - half_width];
        let is_between_sides =
            |point: DVec3| projection.point(point).is_some_and(|point| point.x.abs() < 1.0);
        if of_head.into_iter().all(|point| projection.shows(point))
            && of_trunk.into_iter().all(is_between_sides)
        {
            return 0.0;
        }
        let Some(shown) = of_head.into_iter().chain(of_trunk).find(|&point| projection.shows(point)) else {
            return 0.0;
        };
        if self.stage.is_blocked_by_set(camera, shown, &|object| object != bulk.actor) {
            return 0.0;
        }
        CUT_BY_EDGE * projection.share(extent.max_element(), shown).min(1.0)
    }

    /// The cost of someone in front of the subjects who looms too large, or who shows without their head.
    fn intrusion_cost(&self, bulk: &Bulk, projection: Projection) -> f64 {
        let Some(head) = bulk.head else { return 0.0 };
        let composition = self.composition();
        let share = || projection.share(head.size, head.centre);
        if composition.over == Some(bulk.actor) {
            // A tall picture has less width to spare.
            return LOOMING_OVER * (share() / self.stage.aspect.min(1.0).sqrt() - MAX_OVER_SHARE).max(0.0);
        }
        if composition.subjects[1..].contains(&bulk.actor.into()) {
            return LOOMING * (share() - MAX_PARTNER_SHARE).max(0.0);
        }
        let camera = projection.camera;
        let is_subject = composition.subjects.iter().any(|subject| subject.object == bulk.actor);
        if is_subject
            || projection.depth(head.centre) > projection.depth(camera.look)
            || projection.shows(head.face)
        {
            return 0.0;
        }
        let middle = bulk.bounds.centre();
        let half_width = 0.4 * (bulk.bounds.max - bulk.bounds.min).with_y(0.0).max_element();
        let across = DVec3::Y.cross(camera.position - middle).normalize_or_zero() * half_width;
        let is_shown = |share: f64| {
            [across, -across].iter().any(|&side| projection.shows(middle.lerp(head.centre, share) + side))
        };
        if [0.0, 0.4, 0.8].into_iter().any(is_shown) { HEADLESS } else { 0.0 }
    }
}
