//! Why an object cannot be seen at some moment, and what to do about it.

use glam::{DVec2, DVec3};

use super::notes::{commonest, length, name, point};
use super::viewing::{LEAST_PIXELS, Viewing, is_lost_in_fog};
use crate::base::diagnostic::decimal;
use crate::base::math::Bounds;
use crate::draw::DrawList;
use crate::eval::CameraState;
use crate::render::IdBuffer;
use crate::render::cpu::Label;
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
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
pub(super) struct Excuse {
    pub cause: Cause,
    pub t: f64,
    /// In the camera's space.
    bounds: Bounds,
    shot: CameraState,
    /// Across its box.
    pixels: f64,
}

/// How far a point in the camera's space is from the middle of the picture, where 1 is an edge.
fn across(scene: &Scene, shot: &CameraState, point: DVec3) -> DVec2 {
    let half = DVec2::new(scene.style.size.aspect(), 1.0) * shot.half_height();
    point.truncate() / (half * shot.ortho.map_or((-point.z).max(1e-9), |_| 1.0))
}

/// Which way a box in the camera's space lies, if all of it is out of the frame.
pub(super) fn outside(scene: &Scene, shot: &CameraState, bounds: Bounds) -> Option<Cause> {
    let places = Bounds::around(bounds.corners().map(|corner| across(scene, shot, corner).extend(0.0)))?;
    let is_out = bounds.min.z >= 0.0 || places.min.max_element() > 1.0 || places.max.min_element() < -1.0;
    is_out.then(|| side(scene, shot, bounds.centre()))
}

fn side(scene: &Scene, shot: &CameraState, point: DVec3) -> Cause {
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
pub(super) struct Witness<'a> {
    viewing: &'a Viewing<'a>,
    t: f64,
    shot: CameraState,
    list: DrawList,
    whole: IdBuffer,
}

impl<'a> Witness<'a> {
    pub(super) fn new(viewing: &'a Viewing, t: f64) -> Self {
        let (shot, mut list) = viewing.draw_list(t);
        let all = list.draws.clone();
        list.draws.retain(|draw| draw.look.opacity == 1.0);
        let whole = IdBuffer::draw(&viewing.scene.assets, &list, Label::Draw);
        Self { viewing, t, shot, list: DrawList { draws: all, ..list }, whole }
    }

    pub(super) fn excuse(&mut self, object: usize) -> Excuse {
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
        let covered = |list: &DrawList| IdBuffer::draw(&scene.assets, list, Label::Draw).covered();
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
    pub(super) fn in_words(&self, scene: &Scene, object: usize) -> (String, String) {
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
