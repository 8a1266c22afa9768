//! Draws one actor from the front, the side and above, all at one scale.
//!
//! *Front space* travels and turns with the actor. In it, the actor has its size in the world and faces +Z.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};

use super::bone_overlay::Projection;
use super::canvas::{Canvas, Rgba};
use super::ruler::draw_rulers;
use crate::anim::Curve;
use crate::base::ids::ObjectId;
use crate::base::math::{Bounds, Transform, inverse, rotation_from_degrees};
use crate::base::picture::Size;
use crate::draw::{Lighting, PostEffects};
use crate::eval::{Frame, IsolatedActor};
use crate::render;
use crate::rigging::{extract_root_motion, recognise_humanoid};
use crate::scene::Scene;

const BACKGROUND: [u8; 3] = [150, 158, 170];
const FLOOR_LINE: Rgba = [70, 76, 88, 255];
/// The share of the picture's width that the actor may fill.
const FILL: f64 = 0.9;

pub struct Viewpoint {
    pub name: &'static str,
    /// From front space to camera space, as Euler angles in degrees.
    rotation: DVec3,
    /// Whether the camera is level, so that the floor is seen as a line.
    shows_floor: bool,
}

/// From the side, the actor faces the picture's right.
pub const VIEWPOINTS: [Viewpoint; 3] = [
    Viewpoint { name: "front", rotation: DVec3::ZERO, shows_floor: true },
    Viewpoint { name: "side", rotation: DVec3::new(0.0, 90.0, 0.0), shows_floor: true },
    Viewpoint { name: "top", rotation: DVec3::new(90.0, 0.0, 0.0), shows_floor: false },
];

pub struct ActorViews<'a> {
    scene: &'a Scene,
    actor: ObjectId,
    size: Size,
    /// The way that the model faces, in degrees about Y from +Z.
    facing: f64,
    /// How far the clip of `animation` carries the model, by clip time, in model space. A timeline's root motion is in
    /// the actor's transform already.
    root_motion: Option<Curve<DVec3>>,
    /// Around the actor at all the moments that are shown, in front space.
    bounds: Bounds,
}

impl<'a> ActorViews<'a> {
    /// The scale is the largest at which the actor fits at each of `times`.
    pub fn new(scene: &'a Scene, actor: ObjectId, size: Size, times: impl Iterator<Item = f64>) -> Self {
        let object = &scene.objects[actor];
        let first_clip = object.clips.played.first().map(|named| &*named.clip);
        let facing = recognise_humanoid(&object.skeleton, &object.body.skin)
            .map_or(0.0, |humanoid| humanoid.facing_degrees(&object.skeleton, first_clip));
        let root_motion = match (&object.performance.timeline, &object.performance.clip) {
            (None, Some(clip)) => extract_root_motion(&object.skeleton, clip),
            _ => None,
        };
        let mut views = Self { scene, actor, size, facing, root_motion, bounds: Bounds::at(DVec3::ZERO) };
        if let Some(bounds) = views.bounds_over(times) {
            views.bounds = bounds;
        }
        views
    }

    pub fn actor(&self) -> ObjectId {
        self.actor
    }

    pub fn draw(&self, viewpoint: &Viewpoint, frame: &Frame) -> (Canvas, Projection) {
        let centre = self.bounds.centre();
        let longest_side = (self.bounds.max - self.bounds.min).max_element().max(1e-9);
        let pixels_per_unit = FILL * f64::from(self.size.width) / longest_side;
        let front_to_camera =
            DAffine3::from_mat3(DMat3::from_quat(rotation_from_degrees(viewpoint.rotation)))
                * DAffine3::from_translation(-centre);
        let world_to_camera = front_to_camera * self.world_to_front(frame);

        let mut isolated = self.isolated();
        let list = isolated.draw_list(frame.time(), world_to_camera, longest_side, pixels_per_unit);
        let figure = render::draw_once(&self.scene.assets, list);
        let mut canvas = Canvas::from(figure.clone());
        let origin = list.view.centre().as_dvec2()
            + front_to_camera.translation.truncate() * DVec2::new(1.0, -1.0) * pixels_per_unit;
        // From above, +Z is at the bottom.
        draw_rulers(&mut canvas, self.size, origin, pixels_per_unit, !viewpoint.shows_floor);
        canvas.paste_except(&figure, BACKGROUND);
        if viewpoint.shows_floor {
            let y = f64::from(self.size.height) / 2.0 + centre.y * pixels_per_unit + 0.5;
            canvas.draw_line([DVec2::new(0.0, y), DVec2::new(self.size.width.into(), y)], 0, FLOOR_LINE);
        }
        // The draw list's camera stands back by this much, to have everything beyond its near plane.
        let pulled_back = DAffine3::from_translation(DVec3::Z * -2.0 * longest_side) * world_to_camera;
        (canvas, Projection { world_to_camera: pulled_back, view: list.view })
    }

    /// In front space. An actor without a mesh is measured by its bones. `None` if it has neither.
    fn bounds_over(&self, times: impl Iterator<Item = f64>) -> Option<Bounds> {
        let isolated = self.isolated();
        let has_mesh = self.scene.objects[self.actor].body.rest_bounds.is_some();
        let points_at = |t: f64| {
            let frame = self.scene.frame(t);
            let world_to_front = self.world_to_front(&frame);
            let mut points = isolated.points(t, world_to_front);
            if !has_mesh {
                let heads = frame.bone_heads(self.actor);
                points.extend(heads.into_iter().map(|head| world_to_front.transform_point3(head)));
            }
            points
        };
        Bounds::around(times.flat_map(points_at))
    }

    fn isolated(&self) -> IsolatedActor<'a> {
        let sun = Vec3::new(0.35, 0.6, 1.0).normalize();
        let lighting = Lighting { background: BACKGROUND, ambient: 0.5, sun, up: Vec3::Y, fog: None };
        IsolatedActor::new(self.scene, None, self.actor, self.size, lighting, PostEffects::default())
    }

    fn world_to_front(&self, frame: &Frame) -> DAffine3 {
        let mut object_to_world = frame.object_to_world(self.actor);
        if let Some(root_motion) = &self.root_motion
            && let Some(clip) = &self.scene.objects[self.actor].performance.clip
        {
            let travel = root_motion.sample(clip.time(frame.time()));
            object_to_world.translation += frame.model_to_world(self.actor).transform_vector3(travel);
        }
        let unscaled = Transform { scale: DVec3::ONE, ..Transform::from_matrix(object_to_world) };
        DAffine3::from_quat(rotation_from_degrees(DVec3::Y * -self.facing))
            * inverse(unscaled.matrix()).unwrap_or_default()
    }
}
