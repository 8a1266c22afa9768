//! Follows each walking actor through the film, for the three checks of its feet.

mod backwards;
mod ground;
mod slides;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use crate::base::diagnostic::Fault;
use crate::eval::Raycaster;
use crate::review::notes::Note;
use crate::review::viewing::Viewing;
use crate::rigging::{Feet, Humanoid, Trace};
use crate::scene::{MaterialOverride, ModelPose, Object, Scene, Solidity, Target};

const RATE: f64 = 60.0;
/// Feet are followed for this many seconds of a film.
const LONGEST: f64 = 1800.0;
/// In a second. This and the checks' other distances are in leg lengths, which are about 85 cm for a person.
const LEAST_SPEED: f64 = 0.2;
/// A move of this much between two samples is a jump in the path.
const TELEPORT: f64 = 0.6;

/// The object with the upward face that is nearest to the point, straight below or up to `reach` above it; and
/// how far the point is over that face. What `walker` carries does not count.
fn floor(
    scene: &Scene,
    solids: &Raycaster,
    at: DVec3,
    reach: f64,
    t: f64,
    walker: usize,
) -> Option<(usize, f64)> {
    let is_floor = |index: usize| scene.troupe().line(index).all(|holder| holder != walker);
    let upward = solids
        .column(at, t, is_floor)
        .into_iter()
        .filter(|(y, face)| (face.is_front || face.is_double_sided) && *y <= at.y + reach);
    upward.map(|(y, face)| (face.object, at.y - y)).min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, mut figures) = (viewing.scene, HashMap::new());
    let bears = |own: MaterialOverride| {
        own.opacity.is_none_or(|opacity| opacity == 1.0)
            || own.solid.is_some_and(|solid| solid != Solidity::None)
    };
    let solids = &Raycaster::new(&scene.objects, &scene.assets, bears).among(|index| {
        scene.objects[index].is_rigid()
            && (index >= scene.actor_count || scene.objects[index].bones().is_empty())
    });
    let figure = |actor: usize| {
        let own = &scene.objects[actor];
        let clips = || own.played_clips.iter().map(|routine| &*routine.clip);
        let key = (Arc::as_ptr(&own.body), Vec::from_iter(clips().map(std::ptr::from_ref)));
        let figure = figures.entry(key).or_insert_with(|| {
            let humanoid = own.humanoid();
            let feet = Feet::find(&own.skeleton, humanoid.as_ref(), &own.body.skin, clips());
            Some(Arc::new((humanoid, feet.filter(|feet| feet.legs.len() >= 2)?)))
        });
        Some((actor, figure.clone()?))
    };
    let is_afoot = |&actor: &usize| {
        scene.objects[actor].holder.is_none() && viewing.shows(actor, &(0.0..scene.duration()))
    };
    let walkers: Vec<_> = (0..scene.actor_count).filter(is_afoot).filter_map(figure).collect();
    let follow = |(actor, figure): (usize, Arc<(Option<Humanoid>, Feet)>)| {
        let walk = Walk::new(scene, solids, actor, figure.0.as_ref(), &figure.1);
        let mut notes = walk.off_ground();
        // Without a path it is on the spot, or goes where its clip takes it.
        if walk
            .object()
            .path
            .as_ref()
            .is_some_and(|path| path.keys().iter().any(|key| key.1 != path.keys()[0].1))
        {
            notes.extend(walk.backwards());
            notes.extend(walk.slides(&notes));
        }
        notes.retain(|note| viewing.shows(actor, &note.span));
        notes
    };
    walkers.into_par_iter().filter(|_| !viewing.is_stopped()).flat_map_iter(follow).collect()
}

/// An actor at one moment, in the world.
struct Moment {
    pelvis: DVec3,
    /// A level unit vector.
    front: DVec3,
    leg: f64,
    is_visible: bool,
    /// What is under the foot that is nearest to a floor, and how far the sole is above it.
    floor: Option<(usize, f64)>,
}

struct Walk<'a> {
    scene: &'a Scene,
    solids: &'a Raycaster<'a>,
    actor: usize,
    trace: Trace<'a>,
    moments: Vec<Moment>,
}

impl<'a> Walk<'a> {
    fn new(
        scene: &'a Scene,
        solids: &'a Raycaster,
        actor: usize,
        humanoid: Option<&Humanoid>,
        feet: &'a Feet,
    ) -> Self {
        let (skeleton, troupe) = (&scene.objects[actor].skeleton, scene.troupe().unstepped());
        let (mut room, mut fronts, forward) =
            (ModelPose::default(), Vec::new(), humanoid.map(|body| (body.hips, body.frame() * DVec3::Z)));
        let trace = Trace::new(skeleton, feet, scene.duration().min(LONGEST), RATE, |t| {
            let (placement, bones) =
                (troupe.placement(actor, t), troupe.stance(actor, t, &mut room).bones.clone());
            let front = forward.map_or(DVec3::Z, |(hips, forward)| skeleton.turned(&bones, hips) * forward);
            fronts.push(placement.transform_vector3(front).with_y(0.0).normalize_or_zero());
            (placement, bones)
        });
        let moment = |(index, front): (usize, DVec3)| {
            let (t, placement, legs) = (
                index as f64 * trace.step,
                trace.placements[index],
                trace.samples.iter().map(|leg| &leg[index]),
            );
            let leg = feet.legs[0].length * trace.scale(index);
            let soles = legs.clone().map(|own| placement.transform_point3(own.soles[own.lowest()]));
            Moment {
                pelvis: placement
                    .transform_point3(legs.map(|own| own.hip).sum::<DVec3>() / feet.legs.len() as f64),
                front,
                leg,
                is_visible: troupe.is_visible(actor, t),
                floor: soles
                    .filter_map(|sole| floor(scene, solids, sole, 1.5 * leg, t, actor))
                    .min_by(|a, b| a.1.total_cmp(&b.1)),
            }
        };
        Self { scene, solids, actor, moments: fronts.into_iter().enumerate().map(moment).collect(), trace }
    }

    fn object(&self) -> &Object {
        &self.scene.objects[self.actor]
    }

    fn span(&self, samples: &Range<usize>) -> Range<f64> {
        samples.start as f64 * self.trace.step..samples.end as f64 * self.trace.step
    }

    /// Or for most of a shorter film.
    fn lasts(&self, samples: &Range<usize>, seconds: f64) -> bool {
        samples.len() >= self.trace.samples_in(seconds).min(self.moments.len() * 9 / 10)
    }

    fn note(
        &self,
        fault: Fault,
        samples: &Range<usize>,
        message: String,
        help: String,
        fields: &[&str],
    ) -> Note {
        Note {
            fault,
            object: Some(self.actor),
            span: self.span(samples),
            message,
            help,
            place: self.object().origin.field(fields),
        }
    }

    /// A level move to the next sample, along the actor's left and front. A jump in the path is none.
    fn own_move(&self, index: usize, point: impl Fn(usize) -> DVec3) -> DVec3 {
        let (here, next) = (&self.moments[index], (index + 1).min(self.moments.len() - 1));
        let moved = Some(point(next) - point(index))
            .filter(|moved| moved.length() < TELEPORT * here.leg)
            .unwrap_or_default();
        DVec3::new(moved.dot(DVec3::Y.cross(here.front)), 0.0, moved.dot(here.front))
    }

    fn travel(&self, samples: Range<usize>) -> DVec3 {
        samples.map(|index| self.own_move(index, |index| self.moments[index].pelvis)).sum()
    }

    /// Whether what it stands on goes with it.
    fn is_riding(&self, samples: &Range<usize>) -> bool {
        let Some((floor, _)) = self.moments[samples.start.midpoint(samples.end)].floor else { return false };
        let span = self.span(samples);
        let moved = |object| {
            let [from, to] = [span.start, span.end]
                .map(|t| self.scene.troupe().frame(Target::Object(object), t).translation);
            to - from
        };
        // A shadow that follows it about is no vehicle.
        let is_deep =
            self.scene.objects[floor].body.rest_bounds.is_some_and(|bounds| bounds.max.y > bounds.min.y);
        is_deep && moved(floor).distance(moved(self.actor)) < 0.3 * moved(self.actor).length()
    }
}
