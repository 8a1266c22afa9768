//! A scene at a moment: pure functions of the time, with no memory of earlier frames.

mod camera;
mod pose;

pub(crate) use camera::Shot;
use glam::DVec2;
pub use pose::{Pose, PosedObject};

use crate::draw::{Draw, DrawList, Lighting, View};
use crate::scene::{Scene, Stance};

/// Makes draw lists, using the same memory for each.
pub(crate) struct Evaluator<'a> {
    scene: &'a Scene,
    room: Stance,
    list: DrawList,
}

impl<'a> Evaluator<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (style, world) = (&scene.style, &scene.world);
        let view = View {
            resolution: style.resolution,
            focal: glam::Vec2::ONE,
            near: 1.0,
            vertex_snap: style.vertex_snap,
            texture_filter: style.filter,
        };
        let sun = world.sun.as_vec3();
        let lighting = Lighting { background: world.background, ambient: world.ambient, sun, fog: world.fog };
        let list = DrawList { view, lighting, draws: Vec::new(), matrices: Vec::new(), morphed: Vec::new() };
        Self { scene, room: Stance::default(), list }
    }

    pub fn draw_list(&mut self, t: f64) -> &DrawList {
        self.draw_list_from(t, None)
    }

    /// As `draw_list`, with `shot` in place of the scene's camera.
    pub fn draw_list_from(&mut self, t: f64, shot: Option<Shot>) -> &DrawList {
        let Self { scene, room, list } = self;
        let shot = shot.unwrap_or_else(|| Shot::at(scene, t, room));
        let to_camera = shot.world_to_camera();

        let half_view = DVec2::new(scene.style.size.aspect(), 1.0) * shot.half_height();
        list.view.focal = (list.view.centre().as_dvec2() / half_view).as_vec2();
        list.view.near = shot.near as f32;
        list.lighting.fog = scene.world.fog.filter(|_| shot.fog);
        list.lighting.sun = to_camera.transform_vector3(scene.world.sun).as_vec3();

        list.draws.clear();
        list.matrices.clear();
        list.morphed.clear();
        for (index, object) in scene.objects.iter().enumerate() {
            let (placement, stance, start) =
                (object.placement(t), object.stance(t, room), list.matrices.len());
            let model_to_camera = to_camera * placement;
            list.matrices
                .extend(object.body.skin_matrices(stance).map(|skin| (model_to_camera * skin).as_affine3()));
            for piece in &object.body.pieces {
                let matrices = start + piece.joints.start..start + piece.joints.end;
                let linear = piece.carrier.map_or(placement.matrix3, |joint| {
                    list.matrices[matrices.start + joint].matrix3.as_dmat3()
                });
                list.draws.push(Draw {
                    object: index,
                    mesh: piece.mesh,
                    texture: object.texture.or(piece.texture),
                    matrices,
                    morphed: scene.assets.meshes[piece.mesh].morph(&stance.morph_weights, &mut list.morphed),
                    mirrored: linear.determinant() < 0.0,
                });
            }
        }
        list
    }
}
