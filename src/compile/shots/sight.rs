//! Judges what a camera can see through a shot. The costs are those of [`Composition::cost`].

use glam::DVec3;

use super::body::Body;
use super::layout::Layout;
use super::samples::Sample;
use super::shot::{Angle, Composition, Shot, Subject};
use super::stage::{Stage, View};
use crate::base::ids::ObjectId;
use crate::document::ShotSize;

/// The camera touches something, or passes through it.
const COLLISION: f64 = 200.0;
const HIDDEN_FACE: f64 = 16.0;
const OVER_A_WALL: f64 = 8.0;
const HIDDEN_THING: f64 = 6.0;
const HIDDEN_CHEST: f64 = 1.5;
const HIDDEN_HIPS: f64 = 0.4;
/// Subjects that are wholly lost in the fog. They cost nothing until it hides `MAX_FOG` of them.
const LOST_IN_FOG: f64 = 16.0;
const MAX_FOG: f64 = 0.4;
const BACK_OF_HEAD: f64 = 2.5;
const UNSEEN_SPEAKER: f64 = 12.0;
/// The cost of a speaker of no size. It falls to nothing when the speaker is `MIN_SPEAKER_SHARE` of the picture's height.
const SMALL_SPEAKER: f64 = 6.0;
const MIN_SPEAKER_SHARE: f64 = 0.55;
/// A shot costs the mean of its samples, and this share of the worst one.
const WORST_SHARE: f64 = 0.25;
/// The camera keeps this many metres from any surface, or `CLEARANCE_SHARE` of its distance if that is less.
const CLEARANCE: f64 = 0.15;
const CLEARANCE_SHARE: f64 = 0.2;
/// The set is tested again when the camera or a subject has moved this share of the distance between them.
const MIN_MOVE: f64 = 0.015;

/// Whether something that counts lies between two points.
type Blocks<'a> = &'a dyn Fn([DVec3; 2], &dyn Fn(ObjectId) -> bool) -> bool;

pub struct Sight<'a> {
    pub stage: &'a Stage<'a>,
    pub shot: &'a Shot,
    pub layout: &'a Layout<'a>,
    pub samples: &'a [Sample],
}

impl Sight<'_> {
    /// It stops counting once the cost is `limit` or more.
    pub fn cost(&self, views: &[View], limit: f64) -> f64 {
        let mut cost = self.fog_cost(views) + self.facing_cost(views);
        if cost < limit {
            cost += self.hiding_cost(views, limit - cost);
        }
        if cost < limit {
            cost += self.foreground_cost(views);
        }
        cost
    }

    pub fn composition(&self) -> &Composition {
        self.layout.composition
    }

    /// A written angle is left only to see the face, and not to make a better picture.
    pub fn is_angle_given(&self) -> bool {
        matches!(self.composition().angle, Angle::Given(_))
    }

    fn visible_subjects<'s>(&'s self, sample: &'s Sample) -> impl Iterator<Item = &'s Body> {
        self.composition()
            .main_subjects()
            .iter()
            .map(|&subject| sample.body(subject))
            .filter(|body| body.is_visible)
    }

    fn fog_cost(&self, views: &[View]) -> f64 {
        let Some(fog) = self.stage.fog else { return 0.0 };
        let furthest = views.iter().map(|view| view.position.distance(view.look)).fold(0.0, f64::max);
        let share = 1.0 - (f64::from(fog.end) - furthest) * f64::from(fog.density);
        LOST_IN_FOG * ((share - MAX_FOG) / (1.0 - MAX_FOG)).clamp(0.0, 1.0)
    }

    /// Faces should be turned toward the camera, and a speaker's must be.
    fn facing_cost(&self, views: &[View]) -> f64 {
        if self.is_angle_given() {
            return 0.0;
        }
        let subjects = self.composition().main_subjects().len() as f64;
        let mut total = 0.0;
        for (sample, &view) in self.samples.iter().zip(views) {
            let toward = |body: &Body| (view.position - body.focus()).normalize_or_zero();
            for body in self.visible_subjects(sample) {
                let cosine = body.head.map_or(1.0, |head| head.front.dot(toward(body)));
                let weight =
                    if body.subject == self.composition().subjects[0] { 1.0 } else { 0.3 / subjects };
                total += BACK_OF_HEAD * weight * (0.1 - cosine).max(0.0);
            }
            for (speaker, _) in self.shot.speakers.iter().filter(|(_, span)| span.contains(&sample.t)) {
                let body = sample.body((*speaker).into());
                let head_front = body.head.map_or(body.front, |head| head.front);
                let cosine = (head_front.dot(toward(body)) - 0.1).min(body.front.dot(toward(body)));
                let is_framed = self.composition().subjects.contains(&body.subject);
                total += UNSEEN_SPEAKER * if is_framed { (-3.0 * cosine).clamp(0.0, 1.0) } else { 1.0 };
                total += self.smallness_cost(body, view);
            }
        }
        total / views.len() as f64
    }

    /// Keeps a line out of a shot that is wide only because its subjects are far apart. The opening is meant to be wide.
    fn smallness_cost(&self, speaker: &Body, view: View) -> f64 {
        if self.shot.span.start == 0.0 {
            return 0.0;
        }
        let height = (speaker.bounds.max - speaker.bounds.min).max_element();
        let share = self.stage.projection(view).share(height, speaker.focus());
        SMALL_SPEAKER * (1.0 - share / (MIN_SPEAKER_SHARE * self.stage.aspect.min(1.0))).clamp(0.0, 1.0)
    }

    fn hiding_cost(&self, views: &[View], limit: f64) -> f64 {
        let stage = self.stage;
        let by_set: Blocks = &|[from, to], counts| stage.is_blocked_by_set(from, to, counts);
        let mut total = 0.0;
        let mut worst = 0.0;
        let mut tested: Option<(usize, f64)> = None;
        let cost = |total: f64, worst: f64| total / views.len() as f64 + WORST_SHARE * worst;
        for (index, (sample, &view)) in self.samples.iter().zip(views).enumerate() {
            let mut here = match tested {
                Some((earlier, known)) if !self.has_moved(views, [earlier, index]) => known,
                _ => {
                    let from = tested.map_or(view.position, |(earlier, _)| views[earlier].position);
                    let passes_through = from != view.position && by_set([from, view.position], &|_| true);
                    let mut found =
                        if passes_through { COLLISION } else { self.moment_cost(sample, view, by_set) };
                    if self.is_over_a_wall(sample, view.position) {
                        found += OVER_A_WALL;
                    }
                    tested = Some((index, found));
                    found
                }
            };
            if let Some(surroundings) = &sample.surroundings {
                let by_moving: Blocks =
                    &|segment, counts| stage.is_blocked_by_moving(surroundings, segment, counts);
                let is_crowded = surroundings.is_near_an_actor(view.position, self.clearance(view));
                here += if is_crowded { COLLISION } else { self.moment_cost(sample, view, by_moving) };
            }
            total += here;
            worst = f64::max(worst, here);
            if cost(total, worst) >= limit {
                break;
            }
        }
        cost(total, worst)
    }

    fn has_moved(&self, views: &[View], [from, to]: [usize; 2]) -> bool {
        let allowed = MIN_MOVE * views[to].position.distance(views[to].look);
        let has_moved = |&subject: &Subject| {
            let [before, after] = [from, to].map(|index| self.samples[index].body(subject));
            before.is_visible != after.is_visible || before.focus().distance(after.focus()) > allowed
        };
        views[from].position.distance(views[to].position) > allowed
            || self.composition().main_subjects().iter().any(has_moved)
    }

    fn clearance(&self, view: View) -> f64 {
        CLEARANCE.min(CLEARANCE_SHARE * view.position.distance(view.look)).max(1.5 * self.stage.near)
    }

    fn moment_cost(&self, sample: &Sample, view: View, blocks: Blocks) -> f64 {
        let camera = view.position;
        let clearance = self.clearance(view);
        if DVec3::AXES
            .iter()
            .any(|&axis| blocks([camera - axis * clearance, camera + axis * clearance], &|_| true))
        {
            return COLLISION;
        }
        let mut cost = 0.0;
        for body in self.visible_subjects(sample) {
            let weight = if body.subject == self.composition().subjects[0] { 1.0 } else { 0.5 };
            cost += weight * self.subject_cost(body, camera, blocks);
        }
        cost
    }

    /// Whether the camera sees the main subject over the top of a wall, in a room that has no ceiling.
    fn is_over_a_wall(&self, sample: &Sample, camera: DVec3) -> bool {
        let body = sample.body(self.composition().subjects[0]);
        let Some(head) = body.head else { return false };
        let above_head = head.centre + DVec3::Y * head.size;
        let is_other = |object: ObjectId| object != body.subject.object;
        camera.y > above_head.y
            && self.stage.is_blocked_by_set(above_head, camera.with_y(above_head.y), &is_other)
    }

    fn subject_cost(&self, body: &Body, camera: DVec3, blocks: Blocks) -> f64 {
        let own = body.subject.object;
        // An actor may stand in front of its own hand.
        let hides_itself = body.subject.bone.is_some() && !self.stage.objects[own].is_rigid();
        let hidden = |point: DVec3| f64::from(blocks([camera, point], &|other| hides_itself || other != own));
        let Some(head) = body.head else { return HIDDEN_THING * hidden(body.focus()) };
        let across = DVec3::Y.cross(camera - head.face).normalize_or_zero() * head.half_width.length();
        let middle = head.centre.midpoint(head.face);
        let face = [
            middle - across,
            middle + across,
            middle + head.half_height / 2.0,
            middle - head.half_height / 2.0,
        ];
        let mut cost = HIDDEN_FACE * face.into_iter().map(hidden).sum::<f64>() / face.len() as f64;
        if let Some(trunk) = body.trunk
            && !self.is_angle_given()
        {
            if self.layout.size >= ShotSize::MediumClose {
                cost += HIDDEN_CHEST * hidden(trunk.top.lerp(trunk.bottom, 0.15));
            }
            if self.layout.size >= ShotSize::Full {
                cost += HIDDEN_HIPS * hidden(trunk.bottom);
            }
        }
        cost
    }
}
