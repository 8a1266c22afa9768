//! Turns a frame into the draw list that a renderer is given.

use glam::{Affine3, DAffine3, DMat3, DVec2, DVec3, Vec2, Vec3};

use super::material::{KeyedColour, casting, material};
use super::particles::Particles;
use super::{CameraState, Frame, lights, lines, shadows};
use crate::base::ids::{MeshId, ObjectId, TiVec};
use crate::base::math::{Bounds, Transform};
use crate::draw::{BlendMode, Casting, Dissolve, Draw, DrawList, Lighting, Material, View};
use crate::scene::{Billboard, Effect, ModelPose, Object, Objects, Scene, Target};

/// There is no far plane, so this need only be beyond any set.
const SKY_RADIUS: f64 = 1e7;
/// A backdrop is this many times its own size, which puts it between any set and the sky.
const BACKDROP_SCALE: f64 = 2e4;

/// Makes draw lists, using the same memory for each.
pub struct Evaluator<'a> {
    pub(super) scene: &'a Scene,
    pub(super) frame: Frame<'a>,
    pub(super) list: DrawList,
    /// The draws that are not opaque, each with its Z in camera space.
    blended: Vec<(f64, Draw)>,
    particles: Particles,
    /// Whether the scene has particles or additive surfaces.
    has_glows: bool,
    /// For each object, whether another hangs from it, aims at it or reaches for it.
    is_target: TiVec<ObjectId, bool>,
    /// What the window's outliner has turned off.
    pub hidden_objects: Vec<ObjectId>,
    pub hidden_lights: Vec<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let Scene { style, world, .. } = scene;
        let view = View {
            resolution: style.resolution,
            focal: Vec2::ONE,
            near: 1.0,
            vertex_snap: style.vertex_snap,
            texture_filter: style.filter,
            affine: world.affine,
            far: None,
        };
        let lighting = Lighting {
            background: world.background,
            ambient: world.ambient,
            sun: world.sun.as_vec3(),
            up: Vec3::Y,
            fog: world.fog,
        };
        let list = DrawList { post: world.post.clone(), ..DrawList::new(view, lighting) };
        Self {
            scene,
            frame: scene.frame(0.0),
            list,
            blended: Vec::new(),
            particles: Particles::default(),
            has_glows: !scene.effects_among(&[Effect::Particles, Effect::AdditiveBlending]).is_empty(),
            is_target: targets(&scene.objects),
            hidden_objects: Vec::new(),
            hidden_lights: Vec::new(),
        }
    }

    /// Ignores `plant` unless `is_planted`.
    pub fn with_planting(self, is_planted: bool) -> Self {
        Self { frame: self.frame.with_planting(is_planted), ..self }
    }

    /// See [`Frame::with_solo_in_place`].
    #[cfg(feature = "preview")]
    pub fn with_solo_in_place(self, solo: Option<super::Solo<'a>>) -> Self {
        Self { frame: Frame::with_solo_in_place(&self.scene.objects, 0.0, solo), ..self }
    }

    pub fn without_springs(self) -> Self {
        Self { frame: self.frame.without_springs(), ..self }
    }

    pub fn draw_list(&mut self, t: f64) -> &DrawList {
        self.draw_list_from(t, None)
    }

    /// As `draw_list`, with `camera` in place of the scene's.
    pub fn draw_list_from(&mut self, t: f64, camera: Option<CameraState>) -> &DrawList {
        let scene = self.scene;
        self.frame.set_time(t);
        self.frame.prepare_bakes();
        let own_camera = || CameraState::in_frame(scene, &self.frame);
        let span = scene.camera.dissolve_at(t).filter(|_| camera.is_none_or(|camera| camera == own_camera()));
        let camera = camera.unwrap_or_else(own_camera);
        self.list.post.dissolve = None;
        if let Some(span) = span {
            self.fill_list(CameraState::past_cut(scene, &self.frame, span.start));
            let share = ((span.end - t) / (span.end - span.start)) as f32;
            self.list.post.dissolve = Some(Dissolve { old_shot: self.list.clone(), share }.into());
        }
        self.fill_list(camera);

        let post = &mut self.list.post;
        post.fade = camera.fade as f32;
        post.fade_colour =
            scene.camera.fade_colour.sample(t).clamp(DVec3::ZERO, DVec3::splat(camera.fade)).as_vec3();
        post.captions = scene.captions.at(t);
        &self.list
    }

    /// Sets all but the post effects.
    fn fill_list(&mut self, camera: CameraState) {
        let scene = self.scene;
        let world_to_camera = camera.world_to_camera();
        let half_view = DVec2::new(scene.style.size.aspect(), 1.0) * camera.half_height();

        let list = &mut self.list;
        list.view.focal = (list.view.centre().as_dvec2() / half_view).as_vec2();
        list.view.near = camera.near as f32;
        list.view.far = camera.ortho.is_some().then_some(2.0 * list.view.near);
        list.lighting.fog = if camera.fog { scene.world.fog } else { None };
        list.lighting.sun = world_to_camera.transform_vector3(scene.world.sun).as_vec3();
        list.lighting.up = world_to_camera.matrix3.y_axis.as_vec3();

        let lights = scene
            .lights
            .iter()
            .zip(0..)
            .filter(|&(_, index)| !self.hidden_lights.contains(&(index as usize)));
        list.lamps.clear();
        list.lamps.extend(
            lights.filter_map(|(light, seed)| lights::lamp(light, seed, &self.frame, world_to_camera)),
        );

        self.set_objects(scene.objects.keys(), world_to_camera);
        if let Some(mesh) = scene.world.sky {
            self.add_sky(mesh, world_to_camera, half_view);
        }
        let focus = camera.position.distance(camera.look);
        if !scene.emitters.is_empty() {
            self.particles.fill(&mut self.list, &scene.emitters, &self.frame, world_to_camera, focus);
        }
        self.finish_draws();
        self.list.shadow_maps.clear();
        if scene.world.has_sun_shadows || self.list.lamps.iter().any(|lamp| lamp.casts_shadows) {
            let sun = scene.world.has_sun_shadows.then_some(scene.world.sun);
            shadows::add_maps(&mut self.list, &scene.assets, sun, world_to_camera, focus);
        }
    }

    /// Replaces the list's draws with the opaque ones of these objects. `finish_draws` adds the rest.
    pub(super) fn set_objects(&mut self, objects: impl Iterator<Item = ObjectId>, world_to_camera: DAffine3) {
        self.list.draws.clear();
        self.list.matrices.clear();
        self.list.morphed_positions.clear();
        self.list.shadows.clear();
        for object in objects {
            if self.frame.is_visible(object) && !self.hidden_objects.contains(&object) {
                self.add_object(object, world_to_camera);
            }
        }
    }

    pub(super) fn finish_draws(&mut self) {
        // From the back to the front.
        self.blended.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (z, draw) in self.blended.drain(..) {
            let particles_behind =
                self.list.particles.partition_point(|particle| f64::from(particle.centre.z) < z);
            self.list.draws.push(Draw { particles_behind, ..draw });
        }
        if self.list.shadows.is_empty() {
            self.ignore_shadows();
        }
    }

    pub(super) fn ignore_shadows(&mut self) {
        for draw in &mut self.list.draws {
            draw.material.shadowed = false;
        }
    }

    fn add_object(&mut self, id: ObjectId, world_to_camera: DAffine3) {
        let object = &self.scene.objects[id];
        let model_to_world = self.frame.model_to_world(id);
        let Some(model_to_camera) = self.place(object, model_to_world, world_to_camera) else { return };
        let pose = if self.is_target[id] { self.frame.pose(id) } else { self.frame.pose_without_keeping(id) };

        let list = &mut self.list;
        let first_matrix = list.matrices.len();
        list.matrices
            .extend(object.body.skin_matrices(&pose).map(|skin| (model_to_camera * skin).as_affine3()));
        let opacity = self.frame.keyed_opacity(id);
        let needs_bounds = object.shadow_radius.is_some() || list.view.far.is_some();
        if needs_bounds && let Some(bounds) = object.body.bounds(&self.scene.assets, &pose) {
            if let Some(radius) = object.shadow_radius
                && let Some(shadow) =
                    lights::shadow(bounds, radius * opacity, model_to_world, world_to_camera)
            {
                list.shadows.push(shadow);
            }
            if let Some(far) = &mut list.view.far {
                let depths =
                    bounds.corners().map(|corner| -1.1 * model_to_camera.transform_point3(corner).z as f32);
                *far = depths.fold(*far, f32::max);
            }
        }
        let keyed = KeyedColour { opacity: opacity as f32, tint: self.frame.keyed_tint(id).as_vec3() };
        let mut fading = Vec::new();
        for (index, submesh) in object.body.submeshes.iter().enumerate() {
            let draw = self.submesh_draw(id, index, &pose, model_to_camera, first_matrix, keyed);
            if !draw.material.is_blended() {
                self.list.draws.push(draw);
            } else if object.material.or(submesh.material).is_opaque() {
                fading.push(draw);
            } else if draw.material.opacity > 0.0
                && let Some(first) = self.scene.assets.meshes[draw.mesh].bone_bounds.first()
            {
                let matrix = self.list.matrices[draw.matrices.start + first.bone];
                let centre = matrix.transform_point3(first.bounds.centre().as_vec3());
                let reach = if self.has_glows {
                    sheet_reach(first.bounds, matrix, self.list.lighting.up)
                } else {
                    0.0
                };
                self.blended.push(((centre.z - reach).into(), draw));
            }
        }
        // With its depths drawn first, a solid thing fades as a whole, and does not show its own inside.
        let depths = fading.iter().map(|draw| Draw {
            material: Material { blend: BlendMode::DepthOnly, ..draw.material },
            casting: Casting::None,
            ..draw.clone()
        });
        for draw in depths.chain(fading.iter().cloned()) {
            self.blended.push((model_to_camera.transform_point3(object.centre).z, draw));
        }
    }

    /// From the object's model space to camera space. `None` if it is not drawn from here.
    fn place(
        &self,
        object: &Object,
        model_to_world: DAffine3,
        world_to_camera: DAffine3,
    ) -> Option<DAffine3> {
        if object.scenery.is_backdrop {
            // Without perspective, nothing can look far away.
            if self.list.view.far.is_some() {
                return None;
            }
            let translation = object.local_transform(self.frame.time()).translation;
            let around_camera = DAffine3::from_mat3(world_to_camera.matrix3 * BACKDROP_SCALE);
            return Some(around_camera * DAffine3 { translation, ..model_to_world });
        }
        let placed = model_to_camera(object.billboard, model_to_world, world_to_camera);
        if object.scenery.draw_range.is_some_and(|range| placed.translation.length() > range) {
            return None;
        }
        Some(placed)
    }

    /// `index` is the submesh's. `first_matrix` is where the object's skin matrices start in the list.
    fn submesh_draw(
        &mut self,
        id: ObjectId,
        index: usize,
        pose: &ModelPose,
        model_to_camera: DAffine3,
        first_matrix: usize,
        keyed: KeyedColour,
    ) -> Draw {
        let object = &self.scene.objects[id];
        let submesh = &object.body.submeshes[index];
        let mesh = &self.scene.assets.meshes[submesh.mesh];
        let list = &mut self.list;
        let matrices = first_matrix + submesh.joints.start..first_matrix + submesh.joints.end;
        let linear = match submesh.rigid_joint {
            Some(joint) => list.matrices[matrices.start + joint].matrix3.as_dmat3(),
            None => model_to_camera.matrix3,
        };
        let morphed_start = match &object.body.lines {
            Some(lines) => Some(
                mesh.reshape(lines::corners(lines, model_to_camera, list.view), &mut list.morphed_positions),
            ),
            None => mesh.morph(&pose.local.morphs, &mut list.morphed_positions),
        };
        let material = material(id, object, submesh, keyed, self.frame.time(), &list.post);
        Draw {
            object: Some(id),
            material,
            mesh: submesh.mesh,
            texture: object.texture_at(index, self.frame.time()),
            matrices,
            morphed_start,
            mirrored: linear.determinant() < 0.0,
            casting: casting(object, submesh, &material),
            particles_behind: 0,
        }
    }

    /// `half_view` is half the view's width and height. Without perspective, the sky lies flat on the far plane.
    fn add_sky(&mut self, mesh: MeshId, world_to_camera: DAffine3, half_view: DVec2) {
        let list = &mut self.list;
        let placement = match list.view.far.map(f64::from) {
            None => DAffine3::from_scale(DVec3::splat(SKY_RADIUS)),
            Some(far) => {
                let across = 1.5 * half_view.length();
                DAffine3::from_translation(DVec3::Z * -0.97 * far)
                    * DAffine3::from_scale(DVec3::new(across, across, 0.01 * far))
            }
        };
        let material =
            Material { lit: false, fogged: false, alpha: list.background()[3], ..Material::default() };
        let matrices = list.matrices.len()..list.matrices.len() + 1;
        list.draws.push(Draw { mesh, material, matrices, ..Draw::default() });
        list.matrices.push((placement * DAffine3::from_mat3(world_to_camera.matrix3)).as_affine3());
    }
}

/// How far a thin, level mesh reaches behind its middle, and 0 for any other. Water is sorted by its far side, so that it is
/// drawn before the flames and the beams that stand in it.
fn sheet_reach(bounds: Bounds, to_camera: Affine3, up: Vec3) -> f32 {
    let half_size = ((bounds.max - bounds.min) / 2.0).as_vec3();
    let reach_along = |axis: Vec3| (to_camera.matrix3.transpose() * axis).abs().dot(half_size);
    let depth = reach_along(Vec3::Z);
    if reach_along(up) < 0.1 * depth { depth } else { 0.0 }
}

fn targets(objects: &Objects) -> TiVec<ObjectId, bool> {
    let mut is_target: TiVec<ObjectId, _> = vec![false; objects.len()].into();
    for object in objects {
        let holders = object.holder.iter().flat_map(|curve| curve.keys()).map(|&(_, holder)| holder);
        let aimed_at = object
            .performance
            .constraints
            .iter()
            .flat_map(|constraint| [constraint.target].into_iter().chain(constraint.pole));
        for target in holders.chain(aimed_at).filter_map(Target::object) {
            is_target[target] = true;
        }
    }
    is_target
}

/// A billboard keeps its place and size, and turns its +Z to the camera.
pub(super) fn model_to_camera(
    billboard: Billboard,
    model_to_world: DAffine3,
    world_to_camera: DAffine3,
) -> DAffine3 {
    let placed = world_to_camera * model_to_world;
    let rotation = match billboard {
        Billboard::Off => return placed,
        Billboard::Facing => DMat3::IDENTITY,
        Billboard::Upright => {
            let up = world_to_camera.matrix3.y_axis;
            let right = up.cross(DVec3::Z).normalize_or(DVec3::X);
            DMat3::from_cols(right, up, right.cross(up))
        }
    };
    let scale = Transform::from_matrix(model_to_world).scale;
    DAffine3 { matrix3: rotation * DMat3::from_diagonal(scale), ..placed }
}
