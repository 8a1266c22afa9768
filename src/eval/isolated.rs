//! One actor and what it carries, apart from the film: no set, lamps, fog or perspective.

use glam::{DAffine3, DVec3, Vec2};

use super::{Evaluator, facing};
use crate::base::picture::Size;
use crate::draw::{DrawList, Lighting, PostEffects, View};
use crate::scene::{ModelPose, Scene, Troupe};

pub struct IsolatedActor<'a> {
    evaluator: Evaluator<'a>,
    members: Vec<usize>,
}

impl<'a> IsolatedActor<'a> {
    /// The sun of `lighting` is in the camera's space.
    pub fn new(
        scene: &'a Scene,
        troupe: Troupe<'a>,
        actor: usize,
        size: Size,
        lighting: Lighting,
        grade: PostEffects,
    ) -> Self {
        let mut evaluator = Evaluator { troupe, ..Evaluator::new(scene) };
        let view = View { resolution: size, vertex_snap: false, affine: false, ..evaluator.list.view };
        evaluator.list = DrawList { grade, ..DrawList::new(view, lighting) };
        let members =
            (0..scene.objects.len()).filter(|&object| troupe.line(object).any(|holder| holder == actor));
        Self { evaluator, members: members.collect() }
    }

    /// The corners of all that is drawn at this moment, in the camera's space.
    pub fn points(&self, t: f64, to_camera: DAffine3) -> Vec<DVec3> {
        let (Evaluator { scene, troupe, .. }, mut room, mut all) =
            (&self.evaluator, ModelPose::default(), Vec::new());
        for &index in self.members.iter().filter(|&&index| troupe.is_visible(index, t)) {
            let object = &scene.objects[index];
            let placed = facing(object.billboard, troupe.placement(index, t), to_camera);
            for (points, triangles) in object.body.surfaces(&scene.assets, troupe.stance(index, t, &mut room))
            {
                let mut is_new = vec![true; points.len()];
                let used =
                    triangles.as_flattened().iter().filter(|&&corner| std::mem::take(&mut is_new[corner]));
                all.extend(used.map(|&corner| placed.transform_point3(points[corner])));
            }
        }
        all
    }

    /// The origin of the camera's space is at the middle of the picture, and nothing is further from it than `depth`.
    /// `scale` is the pixels in one unit.
    pub fn draw_list(&mut self, t: f64, to_camera: DAffine3, depth: f64, scale: f64) -> &DrawList {
        let view = &mut self.evaluator.list.view;
        (view.focal, view.near, view.far) =
            (Vec2::splat(scale as f32), 0.5 * depth as f32, Some(4.0 * depth as f32));
        let to_camera = DAffine3::from_translation(DVec3::Z * -2.0 * depth) * to_camera;
        let list = self.evaluator.fill(self.members.iter().copied(), t, to_camera, None);
        list.draws.iter_mut().for_each(|draw| draw.look.shadowed = false);
        list
    }
}
