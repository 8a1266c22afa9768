//! Why an object cannot be seen at some moment.

use glam::DVec3;

use super::frustum::{Frustum, OffScreen};
use super::phrases::{format_length, format_point, quoted_name};
use super::samples::{MIN_VISIBLE_PIXELS, SampledFilm, is_lost_in_fog, is_opaque};
use super::statistics::commonest;
use crate::base::diagnostic::decimal;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::draw::{Draw, DrawList};
use crate::eval::{CameraState, Frame};
use crate::render::{IdBuffer, IdKind};
use crate::scene::{Scene, Submesh, Target};

/// An object with this many pixels would certainly be seen.
const AMPLE_PIXELS: u32 = 4 * MIN_VISIBLE_PIXELS;

/// Of two causes that are equally common, the earlier is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    OccludedBy(ObjectId),
    Fog,
    TooSmall,
    FacesAway,
    TooNear,
    OutOfView(OffScreen),
    Unknown,
}

/// A cause, with the figures that explain it.
#[derive(Clone, Copy)]
pub struct HiddenReason {
    pub cause: Cause,
    pub t: f64,
    pub camera: CameraState,
    /// Around the object, in camera space.
    pub bounds: Bounds,
    pub width_in_pixels: f64,
}

/// Draws one frame again, with one object at a time.
pub struct VisibilityProbe<'a> {
    film: &'a SampledFilm<'a>,
    t: f64,
    camera: CameraState,
    all_draws: Vec<Draw>,
    /// What is nearest at each pixel, of all that is opaque.
    occluders: IdBuffer,
    /// The frame, with only the draws of the object that is being probed.
    list: DrawList,
}

impl<'a> VisibilityProbe<'a> {
    pub fn new(film: &'a SampledFilm<'a>, t: f64) -> Self {
        let (camera, mut list) = film.draw_list(t);
        let all_draws = list.draws.clone();
        list.draws.retain(is_opaque);
        let occluders = IdBuffer::draw(&film.scene.assets, &list, IdKind::Draw);
        Self { film, t, camera, all_draws, occluders, list }
    }

    /// The object must be one that this frame does not show.
    pub fn why_hidden(&mut self, object: ObjectId) -> HiddenReason {
        self.list.draws = self.all_draws.iter().filter(|draw| draw.object == Some(object)).cloned().collect();
        let boxes = self.list.draws.iter().filter_map(|draw| self.film.draw_bounds(&self.list, draw));
        let bounds = boxes.reduce(Bounds::union).unwrap_or(Bounds::at(DVec3::ZERO));
        let depth = if self.camera.ortho.is_some() { 1.0 } else { -bounds.centre().z };
        let width_in_pixels = width(bounds) * f64::from(self.list.view.focal.y) / depth.max(1e-9);
        let cause = self.cause(object, bounds, width_in_pixels);
        HiddenReason { cause, t: self.t, camera: self.camera, bounds, width_in_pixels }
    }

    fn cause(&mut self, object: ObjectId, bounds: Bounds, width_in_pixels: f64) -> Cause {
        let frustum = Frustum::new(self.film.scene, &self.camera);
        if let Some(side) = frustum.side_of_box(bounds) {
            Cause::OutOfView(side)
        } else if is_lost_in_fog(&self.list, bounds) {
            Cause::Fog
        } else if let Some(occluder) = self.main_occluder(object) {
            Cause::OccludedBy(occluder)
        } else if -bounds.min.z < self.camera.near {
            Cause::TooNear
        } else if self.count_back_face_pixels() >= AMPLE_PIXELS as usize {
            Cause::FacesAway
        } else if let Some(side) = frustum.side_of_point(bounds.centre()) {
            Cause::OutOfView(side)
        } else if width_in_pixels < f64::from(AMPLE_PIXELS) {
            Cause::TooSmall
        } else {
            Cause::Unknown
        }
    }

    /// What covers most of the object. `None` if the object would not show even alone.
    fn main_occluder(&self, object: ObjectId) -> Option<ObjectId> {
        let pixels = self.covered_pixels();
        if pixels.len() < MIN_VISIBLE_PIXELS as usize {
            return None;
        }
        let nearest = pixels.into_iter().filter_map(|(x, y)| self.occluders.object_at(x, y));
        commonest(nearest.filter(|&other| other != object))
    }

    /// Leaves the object's draws turned inside out.
    fn count_back_face_pixels(&mut self) -> usize {
        for draw in &mut self.list.draws {
            draw.mirrored = !draw.mirrored;
        }
        self.covered_pixels().len()
    }

    fn covered_pixels(&self) -> Vec<(usize, usize)> {
        IdBuffer::draw(&self.film.scene.assets, &self.list, IdKind::Draw).covered_pixels()
    }
}

impl HiddenReason {
    /// The middle of the object, in world space.
    pub fn position(&self) -> DVec3 {
        self.camera.world_to_camera().inverse().transform_point3(self.bounds.centre())
    }

    pub fn explanation(&self, scene: &Scene) -> String {
        let centre = self.bounds.centre();
        let distance = format_length(centre.length());
        let position = format_point(self.position());
        let why = match self.cause {
            Cause::OutOfView(side) => format!(
                "it is {}, at {position}, {}° from where the camera looks",
                side.in_words(),
                decimal(centre.angle_between(DVec3::NEG_Z).to_degrees(), 0)
            ),
            Cause::OccludedBy(occluder) => {
                format!("it is behind {}, {distance} away at {position}", quoted_name(scene, occluder))
            }
            Cause::Fog => format!(
                "it is lost in the fog, which ends at {}; it is {distance} away",
                format_length(scene.world.fog.map_or(0.0, |fog| fog.end.into()))
            ),
            Cause::TooSmall => format!(
                "it is too small: {} across at {distance} away is {} pixels",
                format_length(width(self.bounds)),
                decimal(self.width_in_pixels, 1)
            ),
            Cause::FacesAway => format!("its faces all point away from the camera, {distance} off"),
            Cause::TooNear => format!(
                "it is {distance} away, nearer than the camera's `near` of {}",
                format_length(self.camera.near)
            ),
            Cause::Unknown => format!("it is in view {distance} away, but covers no pixels"),
        };
        format!("at {} s {why}", decimal(self.t, 2))
    }
}

/// The longer side that a box in camera space turns to the camera, in metres.
pub fn width(bounds: Bounds) -> f64 {
    (bounds.max - bounds.min).truncate().max_element()
}

/// The object that the camera looks at. `None` while the camera turns from one to another.
pub fn target_at(scene: &Scene, t: f64) -> Option<ObjectId> {
    let look = &scene.camera.look;
    let target = look.held_at(t);
    let object = target.object()?;
    let weight = look.sample_with(t, |target: &Target| f64::from(target.object() == Some(object)));
    (weight > 0.99).then_some(object)
}

/// False for an object that has no faces, is wholly transparent, or is hidden by a path.
pub fn is_drawn(scene: &Scene, frame: &Frame, id: ObjectId) -> bool {
    let object = &scene.objects[id];
    let has_opacity = |submesh: &Submesh| object.material.or(submesh.material).opacity != Some(0.0);
    object.body.rest_bounds.is_some() && object.body.submeshes.iter().any(has_opacity) && frame.is_visible(id)
}
