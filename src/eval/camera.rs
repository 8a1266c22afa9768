//! Where the camera is at a moment.

use glam::{DAffine3, DMat3, DVec3};

use super::Frame;
use crate::base::math::{Bounds, noise};
use crate::scene::{Camera, Scene, Subject};

/// From the subjects to the automatic camera: in front, a little to the side and above.
const AUTOMATIC_DIRECTION: DVec3 = DVec3::new(0.4, 0.38, 1.0);
/// At a `shake` of 1, how far the view wanders, in radians, and the camera, as a share of its distance.
const SHAKE_ANGLE: f64 = 0.02;
const SHAKE_SHIFT: f64 = 0.004;
/// How much wider the automatic view is than its subjects.
const AUTOMATIC_MARGIN: f64 = 1.05;

/// The camera at one moment, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraState {
    pub position: DVec3,
    pub look: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
    pub near: f64,
    /// Degrees. The camera leans to its left as they rise.
    pub roll: f64,
    /// The height of the view, if it has no perspective.
    pub ortho: Option<f64>,
    /// From 0 to 1.
    pub fade: f64,
    /// False only for a free camera that would see nothing else.
    pub fog: bool,
}

impl CameraState {
    pub fn at(scene: &Scene, t: f64) -> Self {
        Self::in_frame(scene, &scene.frame(t))
    }

    pub fn in_frame(scene: &Scene, frame: &Frame) -> Self {
        Self::steady(scene, frame).shaken(frame.time(), scene.camera.shake.sample(frame.time()))
    }

    /// The shot that ends at the time `cut`, as it would go on: following what it followed, and moving as it last moved.
    pub fn past_cut(scene: &Scene, frame: &Frame, cut: f64) -> Self {
        const INSTANT: f64 = 1e-3;
        let cuts = &scene.camera.cuts;
        let end = cut.next_down();
        let mut view = Self::keyed_at(scene, frame, end);
        if cuts.partition_point(|&other| other <= end - INSTANT)
            == cuts.partition_point(|&other| other <= end)
        {
            let before = Self::keyed_at(scene, frame, end - INSTANT);
            let instants = (frame.time() - cut) / INSTANT;
            view.position += (view.position - before.position) * instants;
            view.look += (view.look - before.look) * instants;
        }
        view.shaken(frame.time(), scene.camera.shake.sample(end))
    }

    /// Before any shake.
    pub fn steady(scene: &Scene, frame: &Frame) -> Self {
        Self::keyed_at(scene, frame, frame.time())
    }

    /// As the keys have it at `t`, with what they name where the frame has it.
    fn keyed_at(scene: &Scene, frame: &Frame, t: f64) -> Self {
        let camera = &scene.camera;
        let (centre, radius) = sphere_around_subjects(scene, frame);
        let aspect = scene.world.aspect_inside_letterbox(scene.style.size);
        let automatic =
            Self::around(centre, radius / scene.world.inside_letterbox().y, camera.framing_fov, aspect);
        Self {
            position: camera
                .position
                .sample_with(t, |&target| frame.locate(target).unwrap_or(automatic.position)),
            look: camera.look.sample_with(t, |&target| frame.locate(target).unwrap_or(automatic.look)),
            fov: camera.fov_at(t),
            near: camera.near.unwrap_or(automatic.near),
            roll: camera.roll.sample(t),
            ortho: camera.ortho,
            fade: camera.fade.sample(t).clamp(0.0, 1.0),
            fog: true,
        }
    }

    /// A slow sway with a tremor on it, as from a hand.
    fn shaken(self, t: f64, shake: f64) -> Self {
        if shake <= 0.0 {
            return self;
        }
        let wander = |seed: u64| shake * (0.7 * noise(1.3 * t, seed) + 0.3 * noise(5.1 * t, seed + 100));
        let offset = |seed: u64| {
            DVec3::new(wander(seed), wander(seed + 1), wander(seed + 2)) * self.position.distance(self.look)
        };
        let roll = self.roll + (wander(6) * SHAKE_ANGLE / 2.0).to_degrees();
        Self {
            position: self.position + offset(0) * SHAKE_SHIFT,
            look: self.look + offset(3) * SHAKE_ANGLE,
            roll,
            ..self
        }
    }

    /// The automatic camera's view of a sphere.
    pub fn around(centre: DVec3, radius: f64, fov: f64, aspect: f64) -> Self {
        let narrowest = libm::atan(libm::tan(fov.to_radians() / 2.0) * aspect.min(1.0));
        let distance = AUTOMATIC_MARGIN * radius / libm::sin(narrowest);
        let near = Camera::DEFAULT_NEAR.min((distance - radius) / 2.0);
        Self {
            position: centre + AUTOMATIC_DIRECTION.normalize() * distance,
            look: centre,
            fov,
            near,
            roll: 0.0,
            ortho: None,
            fade: 0.0,
            fog: true,
        }
    }

    /// Half the height of the view at a depth of one, or at any depth if it has no perspective.
    pub fn half_height(&self) -> f64 {
        self.ortho.map_or_else(|| libm::tan(self.fov.to_radians() / 2.0), |height| height / 2.0)
    }

    pub fn world_to_camera(&self) -> DAffine3 {
        let back = (self.position - self.look).normalize_or(DVec3::Z);
        let is_vertical = back.with_y(0.0).length() < 1e-7;
        let right = if is_vertical { DVec3::NEG_Z } else { DVec3::Y }.cross(back).normalize();
        let level = DMat3::from_cols(right, back.cross(right), back).transpose();
        let rotation =
            if self.roll == 0.0 { level } else { DMat3::from_rotation_z(-self.roll.to_radians()) * level };
        DAffine3::from_mat3_translation(rotation, rotation * -self.position)
    }
}

/// The centre and radius of a sphere around the camera's subjects, in world space.
fn sphere_around_subjects(scene: &Scene, frame: &Frame) -> (DVec3, f64) {
    let sphere = |subject: &Subject| {
        let object = &scene.objects[subject.object];
        let origin = subject
            .travelling_bone
            .map_or(DVec3::ZERO, |bone| frame.pose(subject.object).bones[bone].translation);
        let centre = frame.model_to_world(subject.object).transform_point3(origin + subject.bounds.centre());
        let scale = object.local_transform(frame.time()).scale;
        let diagonal = (subject.bounds.max - subject.bounds.min) * scale * object.fit_scale();
        (centre, diagonal.length() / 2.0)
    };
    let spheres: Vec<_> = scene.camera.subjects.iter().map(sphere).collect();
    let extremes = spheres.iter().flat_map(|&(centre, radius)| [centre - radius, centre + radius]);
    let centre = Bounds::around(extremes).map_or(DVec3::ZERO, |bounds| bounds.centre());
    let radius = spheres.iter().map(|&(at, radius)| at.distance(centre) + radius).fold(0.0, f64::max);
    (centre, if radius > 0.0 { radius } else { 1.0 })
}
