//! A scene at a moment: pure functions of the time, with no memory of earlier frames.

mod camera;
mod isolated;
mod lights;
mod lines;
mod pose;
mod raycast;

pub(crate) use camera::CameraState;
use glam::{DAffine3, DMat3, DVec2, DVec3};
pub(crate) use isolated::IsolatedActor;
pub use pose::{Marker, Pose, PosedObject};
pub(crate) use raycast::{RayHit, Raycaster};

use crate::draw::{Draw, DrawList, Lighting, Material, PostEffects, View};
use crate::scene::{Billboard, ModelPose, Scene, Scenery, Troupe};

/// There is no far plane, so this need only be beyond any set.
const SKY_RADIUS: f64 = 1e7;
/// A backdrop is this many times its own size, which puts it between any set and the sky.
const BACKDROP_SCALE: f64 = 2e4;

/// Makes draw lists, using the same memory for each.
pub(crate) struct Evaluator<'a> {
    scene: &'a Scene,
    troupe: Troupe<'a>,
    room: ModelPose,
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
            affine: world.affine,
            far: None,
        };
        let sun = world.sun.as_vec3();
        let lighting = Lighting {
            background: world.background,
            ambient: world.ambient,
            sun,
            up: glam::Vec3::Y,
            fog: world.fog,
        };
        let list = DrawList { grade: world.grade.clone(), ..DrawList::new(view, lighting) };
        Self { scene, troupe: scene.troupe(), room: ModelPose::default(), list }
    }

    pub fn draw_list(&mut self, t: f64) -> &DrawList {
        self.draw_list_from(t, None)
    }

    /// As `draw_list`, with `shot` in place of the scene's camera.
    pub fn draw_list_from(&mut self, t: f64, shot: Option<CameraState>) -> &DrawList {
        let Self { scene, room, list, .. } = self;
        let (scene, shot) = (*scene, shot.unwrap_or_else(|| CameraState::at(scene, t, room)));
        let to_camera = shot.world_to_camera();

        let half_view = DVec2::new(scene.style.size.aspect(), 1.0) * shot.half_height();
        list.view.focal = (list.view.centre().as_dvec2() / half_view).as_vec2();
        list.view.near = shot.near as f32;
        list.lighting.fog = scene.world.fog.filter(|_| shot.fog);
        list.lighting.sun = to_camera.transform_vector3(scene.world.sun).as_vec3();

        list.lighting.up = to_camera.matrix3.y_axis.as_vec3();
        list.view.far = shot.ortho.map(|_| 2.0 * list.view.near);
        list.grade.fade = shot.fade as f32;
        list.grade.captions.clear();
        list.grade.captions.extend(
            scene.captions.iter().filter(|(span, _)| span.contains(&t)).map(|(_, caption)| caption.clone()),
        );
        list.lamps.clear();
        list.lamps.extend(
            scene
                .lights
                .iter()
                .zip(0..)
                .filter_map(|(light, seed)| lights::lamp(light, seed, scene.troupe(), t, to_camera)),
        );

        self.fill(0..scene.objects.len(), t, to_camera, scene.world.sky.map(|mesh| (mesh, half_view)))
    }

    /// `sky` is its mesh, and half the size of the view.
    fn fill(
        &mut self,
        objects: impl Iterator<Item = usize>,
        t: f64,
        to_camera: DAffine3,
        sky: Option<(usize, DVec2)>,
    ) -> &mut DrawList {
        let (list, troupe) = (&mut self.list, self.troupe);
        list.draws.clear();
        list.matrices.clear();
        list.morphed.clear();
        list.shadows.clear();
        let mut blended = Vec::new();
        for index in objects.filter(|&index| troupe.is_visible(index, t)) {
            self.add_object(index, t, to_camera, &mut blended);
        }
        sky.inspect(|&(mesh, half_view)| self.add_sky(mesh, to_camera, half_view));
        // From the back to the front.
        blended.sort_by(|a, b| a.0.total_cmp(&b.0));
        let list = &mut self.list;
        list.draws.extend(blended.into_iter().map(|(_, draw)| draw));
        if list.shadows.is_empty() {
            list.draws.iter_mut().for_each(|draw| draw.look.shadowed = false);
        }
        list
    }

    /// Draws that are not solid go to `blended` instead, each with its Z.
    fn add_object(&mut self, index: usize, t: f64, to_camera: DAffine3, blended: &mut Vec<(f64, Draw)>) {
        let Self { scene, troupe, room, list } = self;
        let (object, placement) = (&scene.objects[index], troupe.placement(index, t));
        let (mut model_to_camera, Scenery { draw_range, is_backdrop, .. }) =
            (facing(object.billboard, placement, to_camera), object.scenery);
        if is_backdrop && list.view.far.is_none() {
            let own = DAffine3 { translation: object.transform(t).translation, ..placement };
            model_to_camera = DAffine3::from_mat3(to_camera.matrix3 * BACKDROP_SCALE) * own;
        } else if is_backdrop || draw_range.is_some_and(|range| model_to_camera.translation.length() > range)
        {
            return;
        }
        let (stance, start) = (troupe.stance(index, t, room), list.matrices.len());
        list.matrices
            .extend(object.body.skin_matrices(stance).map(|skin| (model_to_camera * skin).as_affine3()));
        if let Some(bounds) = (object.shadow.is_some() || list.view.far.is_some())
            .then(|| object.body.bounds(&scene.assets, stance))
            .flatten()
        {
            list.shadows.extend(
                object.shadow.and_then(|radius| lights::shadow(bounds, radius, placement, to_camera)),
            );
            let depths =
                bounds.corners().map(|corner| -1.1 * model_to_camera.transform_point3(corner).z as f32);
            list.view.far = list.view.far.map(|far| depths.fold(far, f32::max));
        }

        // Actors outrank props, so that it is they that are outlined.
        let rank = PostEffects::SOLID + if index < scene.actor_count { 64 } else { 0 } + (index % 64) as u8;
        for piece in &object.body.pieces {
            let mesh = &scene.assets.meshes[piece.mesh];
            let (finish, matrices) =
                (object.finish.or(piece.finish), start + piece.joints.start..start + piece.joints.end);
            let opacity = finish.opacity.unwrap_or(1.0);
            let look = Material {
                lit: finish.unlit != Some(true) && !is_backdrop,
                smooth: finish.smooth == Some(true),
                shadowed: object.shadow.is_none()
                    && !is_backdrop
                    && object.holder.is_none()
                    && (index >= scene.actor_count || object.bones().is_empty()),
                fogged: !is_backdrop,
                opacity,
                alpha: if !list.grade.reads_alpha() {
                    255
                } else if opacity < 1.0 {
                    (opacity * 127.5).round() as u8
                } else {
                    rank
                },
            };
            let linear = piece.carrier.map_or(model_to_camera.matrix3, |joint| {
                list.matrices[matrices.start + joint].matrix3.as_dmat3()
            });
            let draw = Draw {
                object: Some(index),
                look,
                mesh: piece.mesh,
                texture: object.texture.or(piece.texture),
                matrices,
                morphed: match &object.body.strokes {
                    Some(own) => {
                        Some(mesh.reshape(lines::corners(own, model_to_camera, list.view), &mut list.morphed))
                    }
                    None => mesh.morph(&stance.local.morphs, &mut list.morphed),
                },
                mirrored: linear.determinant() < 0.0,
            };
            if opacity == 1.0 {
                list.draws.push(draw);
            } else if let Some(part) = mesh.bone_bounds.first().filter(|_| opacity > 0.0) {
                let centre = list.matrices[draw.matrices.start + part.bone]
                    .transform_point3(part.bounds.centre().as_vec3());
                blended.push((centre.z.into(), draw));
            }
        }
    }

    /// Without perspective, it is pressed flat against the far plane.
    fn add_sky(&mut self, mesh: usize, to_camera: DAffine3, half_view: DVec2) {
        let list = &mut self.list;
        let place =
            list.view.far.map(f64::from).map_or(DAffine3::from_scale(DVec3::splat(SKY_RADIUS)), |far| {
                let across = 1.5 * half_view.length();
                DAffine3::from_translation(DVec3::Z * -0.97 * far)
                    * DAffine3::from_scale(DVec3::new(across, across, 0.01 * far))
            });
        let look = Material { lit: false, fogged: false, alpha: list.background()[3], ..Material::default() };
        list.draws.push(Draw {
            mesh,
            look,
            matrices: list.matrices.len()..list.matrices.len() + 1,
            ..Draw::default()
        });
        list.matrices.push((place * DAffine3::from_mat3(to_camera.matrix3)).as_affine3());
    }
}

/// From model space to the camera's. A billboard keeps its place and size, and turns its +Z to the camera.
fn facing(billboard: Billboard, placement: DAffine3, to_camera: DAffine3) -> DAffine3 {
    let (placed, up) = (to_camera * placement, to_camera.matrix3.y_axis);
    let turn = match billboard {
        Billboard::Off => return placed,
        Billboard::Facing => DMat3::IDENTITY,
        Billboard::Upright => {
            let right = up.cross(DVec3::Z).normalize_or(DVec3::X);
            DMat3::from_cols(right, up, right.cross(up))
        }
    };
    DAffine3 {
        matrix3: turn * DMat3::from_diagonal(crate::base::math::Transform::from_matrix(placement).scale),
        ..placed
    }
}
