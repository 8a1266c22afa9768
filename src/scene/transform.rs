//! An object's own position, rotation, scale, visibility and colour through time.

use glam::DVec3;

use crate::anim::Curve;

/// In the space of the object's holder or set, or else in world space. A curve replaces the still value.
pub struct AnimatedTransform {
    pub position: DVec3,
    /// Euler angles, in degrees.
    pub rotation: DVec3,
    pub scale: DVec3,
    pub position_curve: Option<Curve<DVec3>>,
    pub rotation_curve: Option<Curve<DVec3>>,
    pub scale_curve: Option<Curve<DVec3>>,
    /// Replaces the Y of the rotation, in degrees.
    pub heading: Option<Curve<f64>>,
    /// Steps between 0 for hidden and 1 for shown.
    pub visibility: Option<Curve<f64>>,
    pub opacity: Option<Curve<f64>>,
    pub tint: Option<Curve<DVec3>>,
    /// The height of the floor under an anchored object.
    pub ground: Option<Curve<f64>>,
    /// Whether `ground` is the position's Y, as with `"anchor": "feet"`. If not, it is added to that Y.
    pub is_on_feet: bool,
    /// The times of the path's keys as they were written, in order. A steered heading has many more keys.
    pub key_times: Vec<f64>,
}

impl Default for AnimatedTransform {
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            rotation: DVec3::ZERO,
            scale: DVec3::ONE,
            position_curve: None,
            rotation_curve: None,
            scale_curve: None,
            heading: None,
            visibility: None,
            opacity: None,
            tint: None,
            ground: None,
            is_on_feet: false,
            key_times: Vec::new(),
        }
    }
}

impl AnimatedTransform {
    /// The times of all its curves' keys, in no order. A level floor has none.
    pub fn curve_times(&self) -> impl Iterator<Item = f64> {
        let vectors = [&self.position_curve, &self.rotation_curve, &self.scale_curve].into_iter().flatten();
        let uneven_ground = self.ground.iter().filter(|ground| ground.keys().len() > 1);
        let numbers =
            [&self.heading, &self.visibility, &self.opacity].into_iter().flatten().chain(uneven_ground);
        vectors.flat_map(Curve::times).chain(numbers.flat_map(Curve::times))
    }

    pub fn position_at(&self, t: f64) -> DVec3 {
        self.position_curve.as_ref().map_or(self.position, |curve| curve.sample(t))
    }

    /// Euler angles, in degrees.
    pub fn rotation_at(&self, t: f64) -> DVec3 {
        let angles = self.rotation_curve.as_ref().map_or(self.rotation, |curve| curve.sample(t));
        self.heading.as_ref().map_or(angles, |heading| angles.with_y(heading.sample(t)))
    }

    pub fn scale_at(&self, t: f64) -> DVec3 {
        self.scale_curve.as_ref().map_or(self.scale, |curve| curve.sample(t))
    }
}
