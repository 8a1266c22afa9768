//! The geometry that glam lacks. Posing is done in f64, so that a scene far from the origin is as steady as
//! one beside it; only camera-relative matrices are narrowed to f32.

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Translation · rotation · scale, kept apart so that each can be animated alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    /// Any shear is lost. A matrix that mirrors gets a negative scale in X.
    pub fn from_matrix(matrix: DAffine3) -> Self {
        let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
        let flip = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = DVec3::new(flip * x_axis.length(), y_axis.length(), z_axis.length());
        let rotation = rotation_of(DMat3::from_cols(x_axis * flip, y_axis, z_axis));
        Self { translation: matrix.translation, rotation, scale }
    }

    pub fn from_translation(translation: DVec3) -> Self {
        Self { translation, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }

    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// The rotation Rx·Ry·Rz of three angles in degrees.
pub fn rotation_from_degrees(angles: DVec3) -> DQuat {
    let sin_cos_of_half =
        |degrees: f64| if degrees == 0.0 { (0.0, 1.0) } else { libm::sincos(degrees.to_radians() / 2.0) };
    let (sin_x, cos_x) = sin_cos_of_half(angles.x);
    let (sin_y, cos_y) = sin_cos_of_half(angles.y);
    let (sin_z, cos_z) = sin_cos_of_half(angles.z);
    DQuat::from_xyzw(sin_x, 0.0, 0.0, cos_x)
        * DQuat::from_xyzw(0.0, sin_y, 0.0, cos_y)
        * DQuat::from_xyzw(0.0, 0.0, sin_z, cos_z)
}

/// The unit vector that is turned from +Z toward +X, and then raised, by these degrees.
pub fn direction_from_degrees(yaw: f64, pitch: f64) -> DVec3 {
    let (sin_yaw, cos_yaw) = libm::sincos(yaw.to_radians());
    let (sin_pitch, cos_pitch) = libm::sincos(pitch.to_radians());
    DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)
}

/// The degrees by which a direction is turned from +Z toward +X, from -180 to 180.
pub fn yaw_of(direction: DVec3) -> f64 {
    libm::atan2(direction.x, direction.z).to_degrees()
}

/// The rotation that a matrix makes, whatever its scale. An axis of no length is rebuilt from the others.
///
/// A mirroring matrix is negated first, which gives the same result when it changes the axes of another rotation.
pub fn rotation_of(matrix: DMat3) -> DQuat {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = if matrix.determinant() < 0.0 { -matrix } else { matrix };
    let x = x.try_normalize().or(y.cross(z).try_normalize()).unwrap_or(DVec3::X);
    let y = y.reject_from_normalized(x).try_normalize().or(z.cross(x).try_normalize());
    let y = y.unwrap_or_else(|| x.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The point with X negated, which in model space swaps left and right.
pub fn mirrored(point: DVec3) -> DVec3 {
    point.with_x(-point.x)
}

/// The inverse matrix. `None` if the matrix flattens space, or so nearly that the inverse is not finite.
pub fn inverse(matrix: DAffine3) -> Option<DAffine3> {
    if !matrix.matrix3.determinant().is_normal() {
        return None;
    }
    let inverse = matrix.inverse();
    inverse.is_finite().then_some(inverse)
}

/// Encodes linear light as sRGB. Both run from 0 to 1, and `linear` is clamped to that.
pub fn srgb_from_linear(linear: f64) -> f64 {
    let linear = linear.clamp(0.0, 1.0);
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 }
}

/// Decodes sRGB to linear light. Both run from 0 to 1.
pub fn linear_from_srgb(srgb: f64) -> f64 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) }
}

/// Smooth value noise in -1..1 that changes about once for each unit of `t`. Each `seed` gives another.
pub fn noise(t: f64, seed: u64) -> f64 {
    let knot = |index: f64| {
        let bits = multiplied_bits(
            (index as i64 as u64).wrapping_add((seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        );
        (bits >> 32) as f64 / f64::from(1_u32 << 31) - 1.0
    };
    let before = t.floor();
    let u = t - before;
    knot(before) + (knot(before + 1.0) - knot(before)) * u * u * (3.0 - 2.0 * u)
}

/// The finaliser of SplitMix64: each bit of the result depends on every bit that is given.
pub fn mixed_bits(bits: u64) -> u64 {
    let bits = multiplied_bits(bits);
    bits ^ bits >> 31
}

/// All of that finaliser but its last step, which only the low half needs.
fn multiplied_bits(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
}

/// An axis-aligned box around at least one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn at(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    /// `None` if there are no points.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// A point on the surface is inside.
    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// Boxes that only touch overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The box around this one when it has been transformed.
    pub fn transformed(self, matrix: DAffine3) -> Self {
        let centre = matrix.transform_point3(self.centre());
        let reach = matrix.matrix3.abs() * (self.max - self.min) / 2.0;
        Self { min: centre - reach, max: centre + reach }
    }

    /// Half the diagonal.
    pub fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }

    /// All eight. Bits 0, 1 and 2 of a corner's index choose the maximum in X, Y and Z.
    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let pick = move |corner: usize, axis: usize| [self.min, self.max][corner >> axis & 1][axis];
        (0..8).map(move |corner| DVec3::new(pick(corner, 0), pick(corner, 1), pick(corner, 2)))
    }
}

/// The upper of the middle two if there is an even number of values.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn z_turns_first_and_x_last() {
        // Rz takes X to Y, Ry leaves it, and Rx takes it to Z.
        let turned = rotation_from_degrees(DVec3::splat(90.0)) * DVec3::X;
        assert!(turned.abs_diff_eq(DVec3::Z, 1e-12), "{turned}");
    }

    #[test]
    fn a_mirroring_matrix_is_rebuilt_from_its_transform() {
        let rotation = rotation_from_degrees(DVec3::new(10.0, 20.0, 30.0));
        let matrix =
            Transform { translation: DVec3::X, rotation, scale: DVec3::new(2.0, -3.0, 4.0) }.matrix();
        let transform = Transform::from_matrix(matrix);
        assert!(transform.scale.abs_diff_eq(DVec3::new(-2.0, 3.0, 4.0), 1e-12), "{transform:?}");
        assert!(transform.matrix().abs_diff_eq(matrix, 1e-12), "{transform:?}");
    }

    #[test]
    fn a_flat_matrix_has_a_rotation_but_no_inverse() {
        let rotation = rotation_from_degrees(DVec3::Y * 40.0);
        let flat =
            Transform { translation: DVec3::ZERO, rotation, scale: DVec3::new(0.0, 1.0, 1.0) }.matrix();
        assert!(rotation_of(flat.matrix3).abs_diff_eq(rotation, 1e-12));
        assert_eq!(inverse(flat), None);
    }
}
