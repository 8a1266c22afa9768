//! Where an emitter has been, for the particles that it left there.
//!
//! Posing the scene at each birth would be far too slow, so an emitter is placed at fixed times of the film, and births fall
//! between those. The places are kept from frame to frame only to save time.

use std::collections::VecDeque;
use std::ops::Range;

use glam::{DVec3, Quat};

use crate::base::math::rotation_of;
use crate::eval::Frame;
use crate::scene::{Emission, Emitter, ParticleSource, Target, is_or_hangs_from};

/// The seconds between places, unless a long life would then take more than `MAX_STEPS`.
const STEP: f64 = 1.0 / 30.0;
const MAX_STEPS: f64 = 90.0;
/// A faster move, in metres a second, is a jump, and leaves nothing along its way.
const JUMP_SPEED: f64 = 60.0;

/// In world space.
#[derive(Clone, Copy)]
pub struct Place {
    pub position: DVec3,
    /// What turns the velocity.
    pub rotation: Option<Quat>,
    /// That of the holder of a stream. It is 0 if that is hidden.
    pub opacity: f32,
}

#[derive(Default)]
pub struct Trail {
    step: f64,
    /// The number of the step at which `places` starts.
    first: i64,
    places: VecDeque<Place>,
}

impl Trail {
    /// Makes it hold these times. `frame` is any, and is moved.
    pub fn cover(&mut self, emitter: &Emitter, births: Range<f64>, frame: &mut Frame) {
        let objects = frame.objects();
        let moves = |object| {
            is_or_hangs_from(objects, object, &|object| {
                !objects[object].is_rigid() || objects[object].travels() || objects[object].is_attached()
            })
        };
        let is_burst = matches!(emitter.emission, Emission::Burst { .. });
        if is_burst || !source_target(emitter.source).object().is_some_and(moves) {
            if self.places.is_empty() {
                // A burst may mark the very moment at which its holder vanishes.
                let place = place_at(emitter.source, emitter.emission.span().start, frame);
                self.places.push_back(if is_burst { Place { opacity: 1.0, ..place } } else { place });
            }
            return;
        }
        self.step = STEP.max(emitter.motion.life / MAX_STEPS);
        let [first, last] = [births.start, births.end].map(|t| whole_steps(t / self.step));
        let outdated = usize::try_from(first - self.first).unwrap_or(usize::MAX);
        self.places.drain(..outdated.min(self.places.len()));
        self.first = first;
        for step in first + self.places.len() as i64..=last + 1 {
            self.places.push_back(place_at(emitter.source, step as f64 * self.step, frame));
        }
    }

    /// `t` must be covered.
    #[inline]
    pub fn at(&self, t: f64) -> Place {
        if self.places.len() == 1 {
            return self.places[0];
        }
        let steps = t / self.step;
        let index = ((whole_steps(steps) - self.first).max(0) as usize).min(self.places.len() - 2);
        let (before, after) = (&self.places[index], &self.places[index + 1]);
        let share = steps - (self.first + index as i64) as f64;
        let jump = JUMP_SPEED * self.step;
        let nearer = if share < 0.5 { before } else { after };
        if before.position.distance_squared(after.position) > jump * jump {
            return *nearer;
        }
        Place { position: before.position.lerp(after.position, share), ..*nearer }
    }
}

/// Without SSE4.1, `floor` is a call.
fn whole_steps(steps: f64) -> i64 {
    let whole = steps as i64;
    whole - i64::from(whole as f64 > steps)
}

fn source_target(source: ParticleSource) -> Target {
    match source {
        ParticleSource::At(target) | ParticleSource::Held { holder: target, .. } => target,
        ParticleSource::AroundCamera => Target::Point(DVec3::ZERO),
    }
}

/// Before the film, it is where the film starts.
fn place_at(source: ParticleSource, t: f64, frame: &mut Frame) -> Place {
    frame.set_time(t.max(0.0));
    let target = source_target(source);
    let ParticleSource::Held { holder, offset, turns_velocity } = source else {
        return Place { position: frame.locate(target).unwrap_or_default(), rotation: None, opacity: 1.0 };
    };
    let holder_to_world = frame.holder_to_world(holder);
    let rotation = turns_velocity.then(|| rotation_of(holder_to_world.matrix3).as_quat());
    let shown = |object| if frame.is_visible(object) { frame.keyed_opacity(object) as f32 } else { 0.0 };
    Place {
        position: holder_to_world.transform_point3(offset),
        rotation,
        opacity: holder.object().map_or(1.0, shown),
    }
}
