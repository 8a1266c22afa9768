//! `actors-collide`: two people whose trunks are in the same place. Limbs may touch, so only the spines are followed.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::people::{Person, people};
use super::phrases::{format_length, format_point, quoted_name};
use super::posture::model_size;
use super::samples::SampledFilm;
use crate::base::aabb_tree::AabbTree;
use crate::base::diagnostic::Fault;
use crate::base::math::Bounds;
use crate::eval::Frame;
use crate::scene::{Object, Scene};

/// No trunk is thinner than this around its spine, as a share of the model's size. People who hug stay further apart.
const TRUNK_RADIUS: f64 = 0.055;
/// The advice keeps people this many times further apart, which clears their shoulders.
const EASY_CLEARANCE: f64 = 3.0;
/// The distance between two spines is measured from this many points on one.
const SPINE_POINTS: u32 = 5;
/// A large crowd is looked at less often, so that it is posed at most this many times in all.
const MAX_POSES: usize = 200_000;
/// Moments are shared among the threads in stretches of this many.
const STRETCH: usize = 64;
/// Collisions of one pair that are less than this many seconds apart are one.
const MAX_PAUSE: f64 = 0.5;

/// A person's spine at one moment, in world space.
#[derive(Clone, Copy)]
struct Trunk {
    pelvis: DVec3,
    shoulders: DVec3,
    radius: f64,
}

impl Trunk {
    /// `None` while the person is hidden or carried.
    fn of(scene: &Scene, Person { actor, humanoid }: &Person, frame: &Frame) -> Option<Self> {
        let object = &scene.objects[*actor];
        let holder = object.holder_at(frame.time()).and_then(|holder| holder.object());
        if !frame.is_visible(*actor) || holder.is_some_and(|holder| scene.objects[holder].is_actor()) {
            return None;
        }
        let pose = frame.pose_without_keeping(*actor);
        let model_to_world = frame.model_to_world(*actor);
        let [pelvis, shoulders] = [&humanoid.legs, &humanoid.arms].map(|[left, right]| {
            let between = pose.bones[left.upper].translation.midpoint(pose.bones[right.upper].translation);
            model_to_world.transform_point3(between)
        });
        Some(Self { pelvis, shoulders, radius: TRUNK_RADIUS * model_size(object, model_to_world) })
    }

    fn bounds(&self) -> Bounds {
        let [low, high] = [self.pelvis.min(self.shoulders), self.pelvis.max(self.shoulders)];
        Bounds { min: low - self.radius, max: high + self.radius }
    }

    /// The least distance between the two spines.
    fn distance(&self, other: &Self) -> f64 {
        let spine = other.shoulders - other.pelvis;
        let from_point = |number: u32| {
            let point = self.pelvis.lerp(self.shoulders, f64::from(number) / f64::from(SPINE_POINTS - 1));
            let share = (point - other.pelvis).dot(spine) / spine.length_squared().max(f64::MIN_POSITIVE);
            point.distance(other.pelvis + spine * share.clamp(0.0, 1.0))
        };
        (0..SPINE_POINTS).map(from_point).fold(f64::INFINITY, f64::min)
    }
}

struct Collision {
    /// Indices of the people, the lesser first.
    pair: [usize; 2],
    span: Range<f64>,
    /// The rest is as it is when they are nearest.
    distance: f64,
    clearance: f64,
    point: DVec3,
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let mut people = people(film);
    people.retain(|person| can_collide(&scene.objects[person.actor]));
    if people.len() < 2 {
        return Vec::new();
    }
    let stride = (people.len() * film.moments.len()).div_ceil(MAX_POSES);
    let starts = film.moments.iter().step_by(stride).map(|moment| moment.start);
    let times: Vec<_> = starts.chain([scene.duration()]).collect();
    let stretches: Vec<_> = (0..times.len() - 1)
        .step_by(STRETCH)
        .map(|first| &times[first..times.len().min(first + STRETCH + 1)])
        .collect();
    let found: Vec<_> =
        stretches.into_par_iter().flat_map_iter(|times| collisions(film, &people, times)).collect();
    joined(found).iter().filter_map(|collision| finding(film, &people, collision)).collect()
}

/// A ghost may be walked through.
fn can_collide(object: &Object) -> bool {
    !object.provenance.allowed.contains(&Fault::ActorsCollide) && object.material.is_opaque()
}

/// Those from each of these times to the next. A person has at most one in each, so a heap of people costs no more.
fn collisions(film: &SampledFilm, people: &[Person], times: &[f64]) -> Vec<Collision> {
    let scene = film.scene;
    let trunks_at = |t: f64| {
        let frame = Frame::unplanted(&scene.objects, t);
        Vec::from_iter(people.iter().map(|person| Trunk::of(scene, person, &frame)))
    };
    let mut collisions = Vec::new();
    let mut before = trunks_at(times[0]);
    for ends in times.windows(2).take_while(|_| !film.is_stopped()) {
        let after = trunks_at(ends[1]);
        let moves: Vec<_> =
            (0..people.len()).filter_map(|index| Some((index, [before[index]?, after[index]?]))).collect();
        let swept = |[from, to]: &[Trunk; 2]| from.bounds().union(to.bounds());
        let tree = AabbTree::new(moves.clone(), |(_, trunks)| [swept(trunks).min, swept(trunks).max]);
        for (index, trunks) in &moves {
            let bounds = swept(trunks);
            let mut near =
                tree.search(move |other| other.overlaps(bounds)).filter(|(other, _)| other > index);
            collisions.extend(near.find_map(|(other, other_trunks)| {
                let span = ends[0]..ends[1];
                collision(scene, people, [*index, *other], span, share_when_nearest(trunks, other_trunks)?)
            }));
        }
        before = after;
    }
    collisions
}

/// The share of two straight moves after which the trunks are nearest. `None` if they do not then touch.
fn share_when_nearest(first: &[Trunk; 2], second: &[Trunk; 2]) -> Option<f64> {
    let [from, to] = [0, 1].map(|end| (second[end].pelvis - first[end].pelvis).with_y(0.0));
    let share = (from.dot(from - to) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let [a, b] = [first, second].map(|[from, to]| Trunk {
        pelvis: from.pelvis.lerp(to.pelvis, share),
        shoulders: from.shoulders.lerp(to.shoulders, share),
        radius: from.radius,
    });
    (a.distance(&b) < a.radius + b.radius).then_some(share)
}

/// Poses the pair at this share of the span, since their moves need not be straight.
fn collision(
    scene: &Scene,
    people: &[Person],
    pair: [usize; 2],
    span: Range<f64>,
    share: f64,
) -> Option<Collision> {
    let frame = Frame::unplanted(&scene.objects, span.start + (span.end - span.start) * share);
    let a = Trunk::of(scene, &people[pair[0]], &frame)?;
    let b = Trunk::of(scene, &people[pair[1]], &frame)?;
    let (distance, clearance) = (a.distance(&b), a.radius + b.radius);
    let point = a.pelvis.midpoint(b.pelvis);
    (distance < clearance).then_some(Collision { pair, span, distance, clearance, point })
}

/// `found` is in order of time.
fn joined(found: Vec<Collision>) -> Vec<Collision> {
    let mut joined: Vec<Collision> = Vec::new();
    let mut latest = BTreeMap::<[usize; 2], usize>::new();
    for collision in found {
        match latest.get(&collision.pair).map(|&index| &mut joined[index]) {
            Some(last) if collision.span.start - last.span.end < MAX_PAUSE => {
                let span = last.span.start..collision.span.end;
                if collision.distance < last.distance {
                    *last = collision;
                }
                last.span = span;
            }
            _ => {
                latest.insert(collision.pair, joined.len());
                joined.push(collision);
            }
        }
    }
    joined
}

/// It blames the one who moves further.
fn finding(film: &SampledFilm, people: &[Person], collision: &Collision) -> Option<FaultFinding> {
    let scene = film.scene;
    let Collision { pair, span, distance, clearance, point } = collision;
    let [first, second] = pair.map(|index| people[index].actor);
    if !film.shows_during(first, span) && !film.shows_during(second, span) {
        return None;
    }
    let [start, end] = [span.start, span.end].map(|t| Frame::unplanted(&scene.objects, t));
    let moved =
        |actor| start.object_to_world(actor).translation.distance(end.object_to_world(actor).translation);
    let [actor, other] = if moved(first) > moved(second) { [first, second] } else { [second, first] };
    let object = &scene.objects[actor];
    let other = quoted_name(scene, other);
    let clearance = format_length(EASY_CLEARANCE * clearance);
    let help = if object.transform.position_curve.is_some() {
        format!("keep its path {clearance} from {other}, or have it pass at another time")
    } else {
        format!("change its `position`, to keep it {clearance} from {other}")
    };
    Some(FaultFinding {
        fault: Fault::ActorsCollide,
        object: Some(actor),
        span: span.clone(),
        message: format!(
            "{} is inside {other} at {}: their spines come within {}",
            quoted_name(scene, actor),
            format_point(*point),
            format_length(distance.max(0.01))
        ),
        help,
        place: object.provenance.field(&["path", "position"]),
    })
}
