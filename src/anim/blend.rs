//! The kinds of value that can be interpolated: numbers, vectors and rotations.

use glam::{DQuat, DVec3, DVec4};

pub trait Blend: Copy {
    /// This value at a `share` of 0, and `to` at 1.
    fn blend(self, to: Self, share: f64) -> Self;
    /// The distance between two values.
    fn distance_to(self, to: Self) -> f64;
    /// The value's components, which a spline interpolates one by one. Where a value can be written in two ways, they
    /// are those nearer to `neighbour`.
    fn components(self, neighbour: Self) -> DVec4;
    fn from_components(components: DVec4) -> Self;
}

impl Blend for f64 {
    fn blend(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn distance_to(self, to: Self) -> f64 {
        (to - self).abs()
    }

    fn components(self, _: Self) -> DVec4 {
        DVec4::splat(self)
    }

    fn from_components(components: DVec4) -> Self {
        components.x
    }
}

impl Blend for DVec3 {
    fn blend(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn distance_to(self, to: Self) -> f64 {
        self.distance(to)
    }

    fn components(self, _: Self) -> DVec4 {
        self.extend(0.0)
    }

    fn from_components(components: DVec4) -> Self {
        components.truncate()
    }
}

/// Unit quaternions, by spherical linear interpolation along the shorter arc.
impl Blend for DQuat {
    fn blend(self, to: Self, share: f64) -> Self {
        self.slerp(to, share)
    }

    /// Twice the chord between them. For a small angle that is the angle in radians, and more precise than an arc cosine.
    fn distance_to(self, to: Self) -> f64 {
        2.0 * (self - to).length().min((self + to).length())
    }

    fn components(self, neighbour: Self) -> DVec4 {
        DVec4::from(self) * self.dot(neighbour).signum()
    }

    fn from_components(components: DVec4) -> Self {
        Self::from_vec4(components.normalize_or(DVec4::W))
    }
}
