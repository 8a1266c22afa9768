//! Where the camera is at a moment.

use glam::{DAffine3, DMat3, DVec3};

use crate::math::Bounds;
use crate::scene::{Camera, Scene, Stance, Target};

/// From the action to the automatic camera: in front, a little to the side and above.
const AUTOMATIC_DIRECTION: DVec3 = DVec3::new(0.4, 0.38, 1.0);
/// How much wider the automatic view is than the action.
const AUTOMATIC_MARGIN: f64 = 1.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub position: DVec3,
    pub look: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
    pub near: f64,
    /// False only for a free camera that would see nothing else.
    pub fog: bool,
}

impl Shot {
    pub fn at(scene: &Scene, t: f64, room: &mut Stance) -> Self {
        let camera = &scene.camera;
        let (centre, radius) = action(scene, t, room);
        let automatic = Self::around(centre, radius, camera.lens, scene.style.size.aspect());
        let mut resolve = |target: &Target, automatic: DVec3| match *target {
            Target::Point(point) => point,
            Target::Automatic => automatic,
            Target::Object(object) => {
                scene.objects[object].placement(t).transform_point3(scene.objects[object].centre)
            }
            Target::Bone { object, bone } => scene.objects[object].bone_heads(t, room)[bone],
        };
        Self {
            position: camera.position.sample_with(t, |target| resolve(target, automatic.position)),
            look: camera.look.sample_with(t, |target| resolve(target, automatic.look)),
            fov: camera.fov.sample(t),
            near: camera.near.unwrap_or(automatic.near),
            fog: true,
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
            fog: true,
        }
    }

    /// Half the height of the view at a depth of one.
    pub fn half_height(&self) -> f64 {
        libm::tan(self.fov.to_radians() / 2.0)
    }

    pub fn world_to_camera(&self) -> DAffine3 {
        let back = (self.position - self.look).normalize_or(DVec3::Z);
        let is_vertical = back.with_y(0.0).length() < 1e-7;
        let right = if is_vertical { DVec3::NEG_Z } else { DVec3::Y }.cross(back).normalize();
        let rotation = DMat3::from_cols(right, back.cross(right), back).transpose();
        DAffine3::from_mat3_translation(rotation, rotation * -self.position)
    }
}

/// The centre and radius of a sphere around the camera's subjects.
fn action(scene: &Scene, t: f64, room: &mut Stance) -> (DVec3, f64) {
    let sphere = |subject: &crate::scene::Subject| {
        let object = &scene.objects[subject.object];
        let origin =
            subject.carrier.map_or(DVec3::ZERO, |bone| object.stance(t, room).bones[bone].translation);
        let diagonal = (subject.bounds.max - subject.bounds.min)
            * object.scale
            * object.fit.map_or(DVec3::ONE, |fit| fit.scale);
        (object.placement(t).transform_point3(origin + subject.bounds.centre()), diagonal.length() / 2.0)
    };
    let spheres: Vec<_> = scene.camera.subjects.iter().map(sphere).collect();
    let extremes = spheres.iter().flat_map(|&(centre, radius)| [centre - radius, centre + radius]);
    let centre = Bounds::around(extremes).map_or(DVec3::ZERO, |bounds| bounds.centre());
    let radius = spheres.iter().map(|&(at, radius)| at.distance(centre) + radius).fold(0.0, f64::max);
    (centre, if radius > 0.0 { radius } else { 1.0 })
}
