//! One actor and what it carries, apart from the film: no set, lamps, fog or perspective.

use glam::{DAffine3, DVec3, Vec2};

use super::draw_list::model_to_camera;
use super::{Evaluator, Frame, Solo};
use crate::base::ids::ObjectId;
use crate::base::picture::Size;
use crate::draw::{DrawList, Lighting, PostEffects, View};
use crate::scene::{Scene, is_or_hangs_from};

pub struct IsolatedActor<'a> {
    evaluator: Evaluator<'a>,
    solo: Option<Solo<'a>>,
    /// The actor, and all that hangs from it.
    actor: ObjectId,
    members: Vec<ObjectId>,
}

impl<'a> IsolatedActor<'a> {
    /// The sun of `lighting` is in camera space.
    pub fn new(
        scene: &'a Scene,
        solo: Option<Solo<'a>>,
        actor: ObjectId,
        size: Size,
        lighting: Lighting,
        post: PostEffects,
    ) -> Self {
        let mut evaluator = Evaluator::new(scene);
        let view = View { resolution: size, vertex_snap: false, affine: false, ..evaluator.list.view };
        evaluator.list = DrawList { post, ..DrawList::new(view, lighting) };
        evaluator.frame = Frame::with_solo(&scene.objects, 0.0, solo);
        let is_member =
            |&object: &ObjectId| is_or_hangs_from(&scene.objects, object, &|holder| holder == actor);
        Self { evaluator, solo, actor, members: scene.objects.keys().filter(is_member).collect() }
    }

    /// The corners of all that is drawn at this moment, in camera space.
    pub fn points(&self, t: f64, world_to_camera: DAffine3) -> Vec<DVec3> {
        let scene = self.evaluator.scene;
        let frame = Frame::with_solo(&scene.objects, t, self.solo);
        let mut points = Vec::new();
        for &member in self
            .members
            .iter()
            .filter(|&&member| frame.is_visible(member) && frame.is_or_hangs_from(member, self.actor))
        {
            let object = &scene.objects[member];
            let placed = model_to_camera(object.billboard, frame.model_to_world(member), world_to_camera);
            for (vertices, triangles) in object.body.surfaces(&scene.assets, &frame.pose(member)) {
                let mut is_listed = vec![false; vertices.len()];
                for &corner in triangles.as_flattened() {
                    if !is_listed[corner] {
                        is_listed[corner] = true;
                        points.push(placed.transform_point3(vertices[corner]));
                    }
                }
            }
        }
        points
    }

    /// The origin of camera space is at the middle of the picture, and nothing is further from it than `depth`.
    pub fn draw_list(
        &mut self,
        t: f64,
        world_to_camera: DAffine3,
        depth: f64,
        pixels_per_unit: f64,
    ) -> &DrawList {
        let evaluator = &mut self.evaluator;
        let view = &mut evaluator.list.view;
        view.focal = Vec2::splat(pixels_per_unit as f32);
        view.near = 0.5 * depth as f32;
        view.far = Some(4.0 * depth as f32);
        let pulled_back = DAffine3::from_translation(DVec3::Z * -2.0 * depth) * world_to_camera;
        evaluator.frame.set_time(t);
        let is_held = |member: &ObjectId| evaluator.frame.is_or_hangs_from(*member, self.actor);
        let members: Vec<_> = self.members.iter().copied().filter(is_held).collect();
        evaluator.set_objects(members.into_iter(), pulled_back);
        evaluator.finish_draws();
        evaluator.ignore_shadows();
        &evaluator.list
    }
}
