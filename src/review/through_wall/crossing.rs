//! Follows an actor's column through the film, and gathers the faces that it touches into walls.

use std::ops::Range;

use glam::DVec3;

use super::stance::{Figure, Stance};
use super::sweep::{Sweep, Touch};
use crate::base::ids::ObjectId;
use crate::base::math::inverse;
use crate::eval::{Frame, Raycaster};
use crate::scene::{Scene, is_or_hangs_from};

/// The actor's way is cut into this many straight moves a second, or into fewer in a long film, and at each key.
const MOVE_RATE: f64 = 30.0;
const MAX_MOVES: f64 = 100_000.0;
/// A path that goes further than the actor's height between keys that are closer than this, in seconds, jumps.
const MIN_DASH_SECONDS: f64 = 0.05;
/// A move is a jump if half of it is left after its time has been halved this often.
const JUMP_HALVINGS: u32 = 10;
/// An actor is on a step if it stands that high within this many seconds, or within this share of its height.
const TREAD_SECONDS: f64 = 0.3;
const TREAD_REACH: f64 = 0.3;
/// However slowly it goes, a step is looked for among this many moves each way.
const MAX_TREAD_MOVES: usize = 60;
/// A higher step is a wall, unless it is under this share of the actor's height. In metres.
const MAX_CLIMB: f64 = 0.65;
const MAX_CLIMB_SHARE: f64 = 0.36;
/// Faces that are less than this many metres apart along the way belong to one wall.
const MAX_WALL_THICKNESS: f64 = 1.0;

/// The actor passes through a wall, or through one face of it.
pub struct Crossing {
    /// The first object that it meets.
    pub wall: ObjectId,
    pub span: Range<f64>,
    /// The actor's base at each end of the span, in world space.
    pub entry: DVec3,
    pub exit: DVec3,
    /// The height of the highest corner of the faces that it touches.
    pub top: f64,
    /// How far the actor has come at each end of the span, in metres.
    walked: Range<f64>,
    /// Whether it has met a front since it last met a back.
    is_inside: bool,
    /// Whether the first face is a back.
    leaves: bool,
}

impl Crossing {
    pub fn thickness(&self) -> f64 {
        self.walked.end - self.walked.start
    }

    fn goes_on_to(&self, later: &Self) -> bool {
        later.walked.start - self.walked.end < MAX_WALL_THICKNESS || self.is_inside && later.leaves
    }

    fn join(&mut self, later: &Self) {
        if later.span.end > self.span.end {
            self.span.end = later.span.end;
            self.walked.end = later.walked.end;
            self.exit = later.exit;
        }
        self.top = self.top.max(later.top);
        self.is_inside = later.is_inside || self.is_inside && !later.leaves;
    }
}

/// In order of time.
pub fn find(figure: &Figure, walls: &Raycaster) -> Vec<Crossing> {
    let stances = stances(figure);
    let mut crossings: Vec<Crossing> = Vec::new();
    let mut walked = 0.0;
    for (index, pair) in stances.windows(2).enumerate() {
        let [from, to] = [pair[0], pair[1]];
        let length = (to.base - from.base).with_y(0.0).length();
        let mut touches = touches(figure, walls, &stances, index);
        if !touches.is_empty() && is_jump(figure, from, to) {
            touches.clear();
        }
        touches.sort_by(|a, b| a.2.fractions.start.total_cmp(&b.2.fractions.start));
        for (wall, top, Touch { fractions: Range { start, end }, enters, leaves }) in touches {
            let face = Crossing {
                wall,
                span: from.t + (to.t - from.t) * start..from.t + (to.t - from.t) * end,
                entry: from.base.lerp(to.base, start),
                exit: from.base.lerp(to.base, end),
                top,
                walked: walked + length * start..walked + length * end,
                is_inside: enters,
                leaves,
            };
            match crossings.last_mut() {
                Some(last) if last.goes_on_to(&face) => last.join(&face),
                _ => crossings.push(face),
            }
        }
        walked += length;
    }
    crossings
}

/// In order of time, from the film's start to its end.
fn stances(figure: &Figure) -> Vec<Stance> {
    let duration = figure.scene.duration();
    let moves = (duration * MOVE_RATE).ceil().clamp(1.0, MAX_MOVES);
    let even = (0..=moves as u32).map(|index| duration * f64::from(index) / moves);
    let keys = figure.object().transform.key_times.iter().copied().filter(|&t| t > 0.0 && t < duration);
    let mut times: Vec<_> = even.chain(keys).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let mut frame = figure.frame(0.0);
    let stance_at = |t: f64| {
        frame.set_time(t);
        figure.stance(&frame)
    };
    times.into_iter().map(stance_at).collect()
}

/// The faces in the way of the move from one stance to the next, each after its object and its highest corner's height.
fn touches(
    figure: &Figure,
    walls: &Raycaster,
    stances: &[Stance],
    index: usize,
) -> Vec<(ObjectId, f64, Touch)> {
    let scene = figure.scene;
    let [from, to] = [stances[index], stances[index + 1]];
    let mut touches = Vec::new();
    let Some(sweep) = Sweep::new(from, to) else { return touches };
    if !from.is_visible || !to.is_visible {
        return touches;
    }
    let frame = Frame::unplanted(&scene.objects, from.t);
    for wall in walls.members_near(sweep.bounds()) {
        if is_or_hangs_from(&scene.objects, wall, &|holder| holder == figure.actor) {
            continue;
        }
        let Some(sweep) = sweep.relative_to(wall_move(scene, wall, &frame, to)) else { continue };
        let faces = walls.faces_near(wall, sweep.bounds(), &frame);
        if faces.is_empty() {
            continue;
        }
        let tread = tread(stances, index);
        for face in faces {
            if let Some(touch) = sweep.touch(&face, tread) {
                let [a, b, c] = face.corners;
                touches.push((wall, a.y.max(b.y).max(c.y), touch));
            }
        }
    }
    touches
}

/// How far a wall moves from `start` to the stance, where that is. Zero if the wall's path jumps.
fn wall_move(scene: &Scene, wall: ObjectId, start: &Frame, stance: Stance) -> DVec3 {
    if scene.objects[wall].is_fixed() {
        return DVec3::ZERO;
    }
    let Some(world_to_model) = inverse(Frame::unplanted(&scene.objects, stance.t).model_to_world(wall))
    else {
        return DVec3::ZERO;
    };
    let moved = stance.base - (start.model_to_world(wall) * world_to_model).transform_point3(stance.base);
    if moved.length() < stance.height { moved } else { DVec3::ZERO }
}

/// The highest that the actor stands around this move, as when it is on stairs.
fn tread(stances: &[Stance], index: usize) -> f64 {
    let here = stances[index];
    let is_near = |other: &&Stance| {
        (other.t - here.t).abs() <= TREAD_SECONDS
            || (other.base - here.base).with_y(0.0).length() <= TREAD_REACH * here.height
    };
    let before = stances[..index].iter().rev().take(MAX_TREAD_MOVES).take_while(is_near);
    let after = stances[index..].iter().take(MAX_TREAD_MOVES).take_while(is_near);
    let highest = before.chain(after).map(|stance| stance.bottom).fold(here.bottom, f64::max);
    highest.min(here.bottom + MAX_CLIMB.max(MAX_CLIMB_SHARE * here.height))
}

/// Whether the actor gets from one stance to the other without passing what is between.
fn is_jump(figure: &Figure, mut from: Stance, mut to: Stance) -> bool {
    let transform = &figure.object().transform;
    let next_key = transform.key_times.partition_point(|&t| t <= from.t);
    if let Some(&[start, end]) = transform.key_times.get(next_key.saturating_sub(1)..next_key + 1)
        && end - start < MIN_DASH_SECONDS
        && transform.position_at(start).distance(transform.position_at(end)) > from.height
    {
        return true;
    }
    let whole = to.base - from.base;
    // `anchor` changes storey in one move.
    if whole.y.abs() > from.height.max(whole.with_y(0.0).length()) {
        return true;
    }
    for _ in 0..JUMP_HALVINGS {
        let middle = figure.stance(&figure.frame(from.t.midpoint(to.t)));
        if middle.base.distance(from.base) > middle.base.distance(to.base) {
            to = middle;
        } else {
            from = middle;
        }
        if from.base.distance(to.base) < whole.length() / 2.0 {
            return false;
        }
    }
    true
}
