//! One actor from its front, its side and above, all at one scale.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};

use super::board::{Board, Ink};
use crate::anim::{Curve, drift};
use crate::base::math::{Bounds, inverse, rotation_from_degrees};
use crate::base::picture::Size;
use crate::draw::{Lighting, PostEffects, View};
use crate::eval::IsolatedActor;
use crate::render;
use crate::scene::{Scene, Target};

/// Each one's name, and the degrees by which it turns the actor. From the side, it faces to the right.
pub const VIEWS: [(&str, DVec3); 3] =
    [("front", DVec3::ZERO), ("side", DVec3::new(0.0, 90.0, 0.0)), ("top", DVec3::new(90.0, 0.0, 0.0))];
const FLOOR: Ink = [70, 76, 88, 255];
/// The share of the picture that the actor may fill.
const FILL: f64 = 0.9;

pub struct Views<'a> {
    scene: &'a Scene,
    pub actor: usize,
    size: Size,
    /// Degrees about Y.
    front: f64,
    /// How far its `animation` carries it, in model space.
    drift: Option<Curve<DVec3>>,
    /// Around all the moments, as it is seen from the front.
    bounds: Bounds,
}

impl<'a> Views<'a> {
    pub fn new(scene: &'a Scene, actor: usize, size: Size, times: impl Iterator<Item = f64>) -> Self {
        let object = &scene.objects[actor];
        let first = object.played_clips.first().map(|routine| &*routine.clip);
        let front = object.humanoid().map_or(0.0, |humanoid| humanoid.front(&object.skeleton, first));
        let drift = object
            .clip
            .as_ref()
            .filter(|_| object.acting.timeline.is_none())
            .and_then(|clip| drift(&object.skeleton, clip));
        let views = Self { scene, actor, size, front, drift, bounds: Bounds::at(DVec3::ZERO) };
        let (portrait, troupe) = (views.portrait(), scene.troupe());
        let points = |t: f64| {
            let heads = troupe
                .bone_heads(actor, t, &mut Default::default())
                .into_iter()
                .filter(|_| object.body.rest_bounds.is_none());
            let to_front = views.to_front(t);
            portrait
                .points(t, to_front)
                .into_iter()
                .chain(heads.map(move |head| to_front.transform_point3(head)))
        };
        Self { bounds: Bounds::around(times.flat_map(points)).unwrap_or(views.bounds), ..views }
    }

    fn portrait(&self) -> IsolatedActor<'a> {
        let sun = Vec3::new(0.35, 0.6, 1.0).normalize();
        let lighting = Lighting { background: [150, 158, 170], ambient: 0.5, sun, up: Vec3::Y, fog: None };
        IsolatedActor::new(
            self.scene,
            self.scene.troupe(),
            self.actor,
            self.size,
            lighting,
            PostEffects::default(),
        )
    }

    /// From the world to a space that goes with the actor, and in which it keeps its size and faces +Z.
    fn to_front(&self, t: f64) -> DAffine3 {
        let (troupe, object) = (self.scene.troupe(), &self.scene.objects[self.actor]);
        let mut frame = troupe.frame(Target::Object(self.actor), t);
        if let Some((drift, clip)) = self.drift.as_ref().zip(object.clip.as_ref()) {
            frame.translation +=
                troupe.placement(self.actor, t).transform_vector3(drift.sample(clip.time(t)));
        }
        let own = crate::base::math::Transform {
            scale: DVec3::ONE,
            ..crate::base::math::Transform::from_matrix(frame)
        };
        DAffine3::from_quat(rotation_from_degrees(DVec3::Y * -self.front))
            * inverse(own.matrix()).unwrap_or_default()
    }

    /// Also gives the way from the world to its camera, and that camera's lens.
    pub fn draw(&self, view: usize, t: f64) -> (Board, DAffine3, View) {
        let (centre, side) =
            (self.bounds.centre(), (self.bounds.max - self.bounds.min).max_element().max(1e-9));
        let turn = DAffine3::from_mat3(DMat3::from_quat(rotation_from_degrees(VIEWS[view].1)))
            * DAffine3::from_translation(-centre);
        let (to_camera, scale, mut portrait) =
            (turn * self.to_front(t), FILL * f64::from(self.size.width) / side, self.portrait());
        let list = portrait.draw_list(t, to_camera, side, scale);
        let mut board = Board(render::draw_once(&self.scene.assets, list));
        if VIEWS[view].1.x == 0.0 {
            let floor = f64::from(self.size.height) / 2.0 + centre.y * scale + 0.5;
            board.line([DVec2::new(0.0, floor), DVec2::new(self.size.width.into(), floor)], 0, FLOOR);
        }
        (board, DAffine3::from_translation(DVec3::Z * -2.0 * side) * to_camera, list.view)
    }
}
