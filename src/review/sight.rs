//! `never-seen`: an actor that is in no frame, or a camera that cannot see what it looks at; and why.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::notes::{Note, commonest, length, name, point, runs};
use super::viewing::{LEAST_PIXELS, Viewing, is_lost_in_fog};
use crate::diagnostic::{Fault, decimal};
use crate::draw::DrawList;
use crate::eval::Shot;
use crate::math::Bounds;
use crate::render::Labels;
use crate::render::cpu::Label;
use crate::scene::{Scene, Stance, Target};

/// A target may be lost for less than this many seconds, as behind a passing pillar.
const LONGEST_LOSS: f64 = 1.0;
/// The cause is the commonest at this many moments.
const HEARINGS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Behind(usize),
    Fog,
    Small,
    FacesAway,
    Near,
    /// Which way, in words.
    Outside(&'static str),
    Undrawn,
}

#[derive(Clone, Copy)]
struct Excuse {
    cause: Cause,
    t: f64,
    /// In the camera's space.
    bounds: Bounds,
    shot: Shot,
    /// Across its box.
    pixels: f64,
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, glimpses) = (viewing.scene, &viewing.glimpses);
    let is_due = |object: usize, t: f64| {
        let own = &scene.objects[object];
        let is_drawn = |piece: &crate::scene::Piece| own.finish.or(piece.finish).opacity != Some(0.0);
        own.body.rest_bounds.is_some()
            && own.body.pieces.iter().any(is_drawn)
            && scene.troupe().is_visible(object, t)
    };
    let unseen = never_seen(viewing, is_due);
    let mut cases: Vec<_> = unseen.iter().map(|&actor| (actor, 0..glimpses.len(), false)).collect();

    let targets: Vec<_> = glimpses.iter().map(|glimpse| target_at(scene, glimpse.t())).collect();
    for object in BTreeSet::from_iter(targets.iter().flatten().copied()).difference(&unseen).copied() {
        let is_lost = |index: usize| {
            let glimpse = &glimpses[index];
            targets[index] == Some(object)
                && !glimpse.shows(object)
                && !glimpse.is_faded()
                && is_due(object, glimpse.t())
        };
        let losses = runs(glimpses.len(), 0, is_lost).into_iter();
        cases.extend(
            losses
                .filter(|run| viewing.lasts(&viewing.span(run), LONGEST_LOSS))
                .map(|run| (object, run, true)),
        );
    }

    let due_times = |(object, run, _): &(usize, Range<usize>, bool)| {
        let lit = glimpses[run.clone()].iter().filter(|glimpse| !glimpse.is_faded());
        Vec::from_iter(lit.filter(|glimpse| is_due(*object, glimpse.t())).map(|glimpse| glimpse.span.clone()))
    };
    let spans: Vec<_> = cases.iter().map(due_times).collect();
    // Grouped by moment, so that a crowd is posed once for all its members.
    let hearing = |(case, spans): (usize, &Vec<Range<f64>>)| {
        Vec::from_iter(
            (0..HEARINGS)
                .filter_map(|n| Some((spans.get((2 * n + 1) * spans.len() / (2 * HEARINGS))?.start, case))),
        )
    };
    let mut hearings: Vec<_> = spans.iter().enumerate().flat_map(hearing).collect();
    hearings.sort_by(|a, b| a.0.total_cmp(&b.0));
    hearings.dedup();
    let hear = |moment: &[(f64, usize)]| {
        let mut witness = Witness::new(viewing, moment[0].0);
        let asked = moment.iter().take_while(|_| !viewing.is_stopped());
        Vec::from_iter(asked.map(|&(_, case)| (case, witness.excuse(cases[case].0))))
    };
    let mut excuses = vec![Vec::new(); cases.len()];
    for (case, excuse) in Vec::from_par_iter(hearings.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(hear)) {
        excuses[case].push(excuse);
    }

    let note = |case: usize| {
        let ((object, _, is_target), spans, excuses) = (cases[case].clone(), &spans[case], &excuses[case]);
        let cause = commonest(excuses.iter().map(|excuse| excuse.cause))?;
        let fitting: Vec<_> = excuses.iter().filter(|excuse| excuse.cause == cause).collect();
        let (excuse, span) = (fitting[fitting.len() / 2], spans.first()?.start..spans.last()?.end);
        let ((why, help), name) = (excuse.in_words(scene, object), name(scene, object));
        let (message, place) = if is_target {
            (format!("the camera looks at {name} but cannot see it: {why}"), scene.camera.key_at(excuse.t))
        } else {
            (
                format!("{name} is in no frame: {why}"),
                scene.objects[object].origin.field(&["path", "position", "name"]),
            )
        };
        Some(Note { fault: Fault::NeverSeen, object: Some(object), span, message, help, place })
    };
    (0..cases.len()).filter_map(note).collect()
}

/// The actors that no frame shows. One may dart by between two glimpses, so the frames that could hold it are drawn too.
fn never_seen(viewing: &Viewing, is_due: impl Fn(usize, f64) -> bool + Sync) -> BTreeSet<usize> {
    let scene = viewing.scene;
    let is_missed = |&actor: &usize| !viewing.glimpses.iter().any(|glimpse| glimpse.shows(actor));
    let mut unseen: BTreeSet<_> = (0..scene.actor_count).filter(is_missed).collect();
    let could_show = |&t: &f64| {
        let shot = Shot::at(scene, t, &mut Stance::default());
        !viewing.is_stopped()
            && unseen.iter().any(|&actor| is_due(actor, t) && is_in_frame(scene, actor, &shot, t))
    };
    let frames = 0..if unseen.is_empty() { 0 } else { scene.frame_count() };
    let times = frames
        .into_par_iter()
        .step_by((scene.frame_count() as usize).div_ceil(30 * viewing.budget))
        .map(|frame| scene.time_of(frame));
    let times: Vec<_> = times.filter(could_show).collect();
    let some = times.par_iter().step_by(times.len().div_ceil(viewing.budget).max(1));
    let shown = |&t: &f64| {
        viewing
            .glimpse(t..t, false)
            .map(|glimpse| Vec::from_iter(unseen.iter().copied().filter(|&actor| glimpse.shows(actor))))
    };
    Vec::from_par_iter(some.filter_map(shown).flatten_iter())
        .iter()
        .for_each(|actor| _ = unseen.remove(actor));
    unseen
}

/// By its box, whatever is in front of it.
pub fn is_in_frame(scene: &Scene, object: usize, shot: &Shot, t: f64) -> bool {
    let to_camera = shot.world_to_camera() * scene.troupe().placement(object, t);
    let own = scene.troupe().posed_bounds(object, &scene.assets, t, &mut Stance::default());
    Bounds::around(own.into_iter().flat_map(Bounds::corners).map(|corner| to_camera.transform_point3(corner)))
        .is_some_and(|bounds| outside(scene, shot, bounds).is_none())
}

/// What the camera looks at, unless it is on its way from one thing to another.
fn target_at(scene: &Scene, t: f64) -> Option<usize> {
    let (look, keys) = (&scene.camera.look, scene.camera.look.keys());
    let object = keys[keys.partition_point(|key| key.0 <= t).saturating_sub(1)].1.object()?;
    (look.sample_with(t, |target: &Target| f64::from(target.object() == Some(object))) > 0.99)
        .then_some(object)
}

/// How far a point in the camera's space is from the middle of the picture, where 1 is an edge.
fn across(scene: &Scene, shot: &Shot, point: DVec3) -> DVec2 {
    let half = DVec2::new(scene.style.size.aspect(), 1.0) * shot.half_height();
    point.truncate() / (half * shot.ortho.map_or((-point.z).max(1e-9), |_| 1.0))
}

/// Which way a box in the camera's space lies, if all of it is out of the frame.
fn outside(scene: &Scene, shot: &Shot, bounds: Bounds) -> Option<Cause> {
    let places = Bounds::around(bounds.corners().map(|corner| across(scene, shot, corner).extend(0.0)))?;
    let is_out = bounds.min.z >= 0.0 || places.min.max_element() > 1.0 || places.max.min_element() < -1.0;
    is_out.then(|| side(scene, shot, bounds.centre()))
}

fn side(scene: &Scene, shot: &Shot, point: DVec3) -> Cause {
    let DVec2 { x, y } = across(scene, shot, point);
    Cause::Outside(match (point.z > 0.0, x.abs() > y.abs()) {
        (true, _) => "behind the camera",
        (_, true) if x < 0.0 => "out of frame to the left",
        (_, true) => "out of frame to the right",
        (_, false) if y < 0.0 => "below the frame",
        (_, false) => "above the frame",
    })
}

/// One frame, drawn again with one object at a time.
struct Witness<'a> {
    viewing: &'a Viewing<'a>,
    t: f64,
    shot: Shot,
    list: DrawList,
    whole: Labels,
}

impl<'a> Witness<'a> {
    fn new(viewing: &'a Viewing, t: f64) -> Self {
        let (shot, mut list) = viewing.draw_list(t);
        let all = list.draws.clone();
        list.draws.retain(|draw| draw.look.opacity == 1.0);
        let whole = Labels::draw(&viewing.scene.assets, &list, Label::Draw);
        Self { viewing, t, shot, list: DrawList { draws: all, ..list }, whole }
    }

    fn excuse(&mut self, object: usize) -> Excuse {
        let own = self.list.draws.iter().filter(|draw| draw.object == Some(object)).cloned().collect();
        let all = std::mem::replace(&mut self.list.draws, own);
        let boxes = self.list.draws.iter().filter_map(|draw| self.viewing.bounds(&self.list, draw));
        let bounds = boxes.reduce(Bounds::union).unwrap_or(Bounds::at(DVec3::ZERO));
        let depth = self.shot.ortho.map_or(-bounds.centre().z, |_| 1.0);
        let pixels = (bounds.max - bounds.min).truncate().max_element() * f64::from(self.list.view.focal.y)
            / depth.max(1e-9);
        let cause = outside(self.viewing.scene, &self.shot, bounds)
            .unwrap_or_else(|| self.cause(object, bounds, pixels));
        self.list.draws = all;
        Excuse { cause, t: self.t, bounds, shot: self.shot, pixels }
    }

    fn cause(&mut self, object: usize, bounds: Bounds, pixels: f64) -> Cause {
        let scene = self.viewing.scene;
        let covered = |list: &DrawList| Labels::draw(&scene.assets, list, Label::Draw).covered();
        let own = covered(&self.list);
        let in_front =
            own.iter().filter_map(|&(x, y)| self.whole.object_at(x, y)).filter(|&other| other != object);
        if is_lost_in_fog(&self.list, Some(bounds)) {
            return Cause::Fog;
        } else if let Some(other) = commonest(in_front).filter(|_| own.len() >= LEAST_PIXELS as usize) {
            return Cause::Behind(other);
        }
        self.list.draws.iter_mut().for_each(|draw| draw.mirrored ^= true);
        if -bounds.min.z < self.shot.near {
            Cause::Near
        } else if covered(&self.list).len() >= 4 * LEAST_PIXELS as usize {
            Cause::FacesAway
        } else if across(scene, &self.shot, bounds.centre()).abs().max_element() > 1.0 {
            side(scene, &self.shot, bounds.centre())
        } else if pixels < 4.0 * f64::from(LEAST_PIXELS) {
            Cause::Small
        } else {
            Cause::Undrawn
        }
    }
}

impl Excuse {
    /// Why, and what to do.
    fn in_words(&self, scene: &Scene, object: usize) -> (String, String) {
        let (centre, size) =
            (self.bounds.centre(), (self.bounds.max - self.bounds.min).truncate().max_element());
        let (away, place) =
            (length(centre.length()), point(self.shot.world_to_camera().inverse().transform_point3(centre)));
        let (why, help) = match self.cause {
            Cause::Outside(side) => (
                format!(
                    "it is {side}, at {place}, {}° from where the camera looks",
                    decimal(centre.angle_between(DVec3::NEG_Z).to_degrees(), 0)
                ),
                format!(
                    "give a camera key `\"look\": {}`, or move it toward {}",
                    serde_json::Value::from(&*scene.objects[object].name),
                    point(self.shot.look)
                ),
            ),
            Cause::Behind(other) => (
                format!("it is behind {}, {away} away at {place}", name(scene, other)),
                format!(
                    "move it or {} aside, or bring the camera's `pos` round from {}",
                    name(scene, other),
                    point(self.shot.position)
                ),
            ),
            Cause::Fog => (
                format!(
                    "it is lost in the fog, which ends at {}; it is {away} away",
                    length(scene.world.fog.map_or(0.0, |fog| fog.end.into()))
                ),
                format!("end `fog` at {} or more, or bring it nearer", decimal(-2.0 * centre.z, 1)),
            ),
            Cause::Small => (
                format!(
                    "it is too small: {} across at {away} away is {} pixels",
                    length(size),
                    decimal(self.pixels, 1)
                ),
                if size < 0.2 {
                    "give it a `height` in metres, or a larger `scale`".to_owned()
                } else {
                    format!("bring the camera within {}, or narrow its `fov`", length(8.0 * size))
                },
            ),
            Cause::FacesAway => (
                format!("its faces all point away from the camera, {away} off"),
                "turn it round, list its faces' corners counter-clockwise, or make the model `doubleSided`"
                    .to_owned(),
            ),
            Cause::Near => (
                format!("it is {away} away, nearer than the camera's `near` of {}", length(self.shot.near)),
                "move the camera back, or lower `near`".to_owned(),
            ),
            Cause::Undrawn => (
                format!("it is in view {away} away, but covers no pixels"),
                "look for faces that are seen edge on, a texture that is all holes, or a `scale` of 0"
                    .to_owned(),
            ),
        };
        (format!("at {} s {why}", decimal(self.t, 2)), help)
    }
}
