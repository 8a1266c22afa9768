//! One actor's legs, and the floor under them, sampled evenly through a stretch of the film.

use std::ops::Range;

use glam::DVec3;

use super::walker_rig::WalkerRig;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::Frame;
use crate::review::finding::FaultFinding;
use crate::review::floors::{Clearance, Floors};
use crate::review::phrases::quoted_name;
use crate::review::statistics::middle;
use crate::rigging::Trace;
use crate::scene::{Object, Scene};

/// Samples a second.
const SAMPLE_RATE: f64 = 60.0;
/// A move of this many leg lengths between two samples is a jump in the path.
const TELEPORT_DISTANCE: f64 = 0.6;
/// A sole may have sunk by this many leg lengths, and its floor is still found.
const MAX_SINKING: f64 = 1.5;
/// A solid that is higher around the feet than this many leg lengths is something to stand in, such as a barrel.
const MAX_BURIAL: f64 = 0.5;
/// An origin that moves by fewer leg lengths than this stays on the spot.
const MAX_SHUFFLE: f64 = 0.1;
/// A transform that changes by less between two samples is at rest.
const REST_TOLERANCE: f64 = 1e-5;
/// A floor carries the actor if their moves differ by less than this share of the actor's.
const RIDING_TOLERANCE: f64 = 0.3;

/// The actor at one sample, in world space.
pub struct BodySample {
    /// Midway between the hip joints.
    pub pelvis: DVec3,
    /// The way that the actor faces: a level unit vector, or zero if it faces straight up or down.
    pub front: DVec3,
    /// In metres.
    pub leg_length: f64,
    pub is_visible: bool,
    /// The least of the feet's clearances. `None` if no foot is over a floor.
    pub clearance: Option<Clearance>,
}

impl BodySample {
    /// Whether the feet are near enough to their floor to walk on it. They are if there is none.
    pub fn is_grounded(&self) -> bool {
        self.clearance.is_none_or(|clearance| clearance.height < self.leg_length / 2.0)
    }
}

/// Moves are level, in metres, and in the actor's *heading space*: X is its left and Z its front.
pub struct Walk<'a> {
    pub scene: &'a Scene,
    pub floors: &'a Floors<'a>,
    pub actor: ObjectId,
    pub rig: &'a WalkerRig,
    /// Whether the actor has `plant`, and the samples follow that.
    pub is_planted: bool,
    /// Its times count from `start`.
    pub trace: Trace<'a>,
    start: f64,
    /// One for each of the trace's samples.
    pub body: Vec<BodySample>,
}

impl<'a> Walk<'a> {
    pub fn new(
        scene: &'a Scene,
        floors: &'a Floors<'a>,
        actor: ObjectId,
        rig: &'a WalkerRig,
        span: Range<f64>,
        is_planted: bool,
    ) -> Self {
        let skeleton = &*scene.objects[actor].skeleton;
        // With `animFps`, a planted foot would seem to slide while each pose is held.
        let mut frame = Frame::unstepped(&scene.objects, 0.0).with_planting(is_planted);
        let mut fronts = Vec::new();
        let trace = Trace::new(skeleton, &rig.legs.feet, span.end - span.start, SAMPLE_RATE, |t| {
            frame.set_time(span.start + t);
            let model_to_world = frame.model_to_world(actor);
            let bones = frame.pose(actor).bones.clone();
            let front = model_to_world.transform_vector3(rig.legs.front(skeleton, &bones));
            fronts.push(front.with_y(0.0).normalize_or_zero());
            (model_to_world, bones)
        });
        let mut walk =
            Self { scene, floors, actor, rig, is_planted, trace, start: span.start, body: Vec::new() };
        walk.body =
            fronts.into_iter().enumerate().map(|(index, front)| walk.body_sample(index, front)).collect();
        walk
    }

    fn body_sample(&self, index: usize, front: DVec3) -> BodySample {
        let frame = Frame::unplanted(&self.scene.objects, self.time(index));
        let model_to_world = self.trace.model_to_world[index];
        let legs = self.trace.samples.iter().map(|samples| &samples[index]);
        let leg_length = self.trace.feet.legs[0].length * self.trace.scale(index);
        let pelvis = legs.clone().map(|leg| leg.hip).sum::<DVec3>() / self.leg_count() as f64;
        let soles = legs.map(|leg| model_to_world.transform_point3(leg.soles[leg.lowest_sole()]));
        let footing = |sole| {
            self.floors.footing(sole, MAX_SINKING * leg_length, MAX_BURIAL * leg_length, &frame, self.actor)
        };
        let footings: Vec<_> = soles.map(footing).collect();
        // One foot may be in the leg of a chair, or in a stone.
        let is_buried = footings.iter().all(|footing| footing.buried.is_some());
        let clearances =
            footings.iter().filter_map(|footing| if is_buried { footing.buried } else { footing.nearest });
        BodySample {
            pelvis: model_to_world.transform_point3(pelvis),
            front,
            leg_length,
            is_visible: frame.is_visible(self.actor),
            clearance: clearances.min_by(|a, b| a.height.total_cmp(&b.height)),
        }
    }

    pub fn object(&self) -> &'a Object {
        &self.scene.objects[self.actor]
    }

    pub fn quoted_name(&self) -> String {
        quoted_name(self.scene, self.actor)
    }

    pub fn leg_count(&self) -> usize {
        self.trace.feet.legs.len()
    }

    /// How high the hips of a person of the actor's size would be, in metres.
    pub fn hip_height(&self, index: usize) -> f64 {
        self.rig.legs.hip_height * self.trace.scale(index)
    }

    pub fn time(&self, index: usize) -> f64 {
        self.start + self.trace.time(index)
    }

    pub fn span(&self, samples: &Range<usize>) -> Range<f64> {
        self.time(samples.start)..self.time(samples.end)
    }

    /// Whether the samples last this many seconds, or else for most of a shorter film.
    pub fn lasts(&self, samples: &Range<usize>, seconds: f64) -> bool {
        samples.len() >= self.trace.samples_in(seconds).min(self.body.len() * 9 / 10)
    }

    /// The height of the lowest point of a leg's sole, in model space.
    pub fn sole_height(&self, leg: usize, index: usize) -> f64 {
        let sample = &self.trace.samples[leg][index];
        sample.soles[sample.lowest_sole()].y
    }

    /// A point's move from this sample to the next, in heading space. `point_at` gives the point in world space at a
    /// sample. The move is zero across a jump in the path.
    pub fn move_of(&self, index: usize, point_at: impl Fn(usize) -> DVec3) -> DVec3 {
        let BodySample { front, leg_length, .. } = self.body[index];
        let next = (index + 1).min(self.body.len() - 1);
        let offset = point_at(next) - point_at(index);
        let moved = if offset.length() < TELEPORT_DISTANCE * leg_length { offset } else { DVec3::ZERO };
        DVec3::new(moved.dot(DVec3::Y.cross(front)), 0.0, moved.dot(front))
    }

    /// The pelvis's move through these samples, in heading space.
    pub fn travel(&self, samples: &Range<usize>) -> DVec3 {
        samples.clone().map(|index| self.move_of(index, |at| self.body[at].pelvis)).sum()
    }

    /// Whether the origin stays where it is through these samples, so that any move is the clip's, as in sitting down.
    pub fn is_on_the_spot(&self, samples: &Range<usize>) -> bool {
        let moved = |index: usize| self.move_of(index, |at| self.trace.model_to_world[at].translation);
        samples.clone().map(moved).sum::<DVec3>().length() < MAX_SHUFFLE * self.body[samples.start].leg_length
    }

    /// Whether the actor as a whole moves or turns from this sample to the next.
    pub fn is_moved(&self, index: usize) -> bool {
        let transforms = &self.trace.model_to_world;
        !transforms[index].abs_diff_eq(transforms[(index + 1).min(transforms.len() - 1)], REST_TOLERANCE)
    }

    /// Whether the actor sits or lies on something.
    pub fn is_seated(&self, index: usize) -> bool {
        let frame = Frame::unplanted(&self.scene.objects, self.time(index));
        self.rig.legs.seat(&self.object().skeleton, self.floors, &frame, self.actor).is_some()
    }

    /// Whether what the actor stands on goes with it.
    pub fn is_riding(&self, samples: &Range<usize>) -> bool {
        let Some(Clearance { floor, .. }) = self.body[middle(samples)].clearance else { return false };
        // A flat shadow that follows the actor about is no vehicle.
        let is_deep =
            self.scene.objects[floor].body.rest_bounds.is_some_and(|bounds| bounds.max.y > bounds.min.y);
        let [start, end] = [samples.start, samples.end].map(|index| self.scene.frame(self.time(index)));
        let moved =
            |object| end.object_to_world(object).translation - start.object_to_world(object).translation;
        is_deep && moved(floor).distance(moved(self.actor)) < RIDING_TOLERANCE * moved(self.actor).length()
    }

    /// A finding that points at the first of these `fields` that the actor has.
    pub fn finding(
        &self,
        fault: Fault,
        samples: &Range<usize>,
        message: String,
        help: String,
        fields: &[&str],
    ) -> FaultFinding {
        let place = self.object().provenance.field(fields);
        FaultFinding { fault, object: Some(self.actor), span: self.span(samples), message, help, place }
    }
}
