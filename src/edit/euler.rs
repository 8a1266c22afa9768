//! Turns a rotation into the three angles that a key holds.
//!
//! A rotation has many sets of angles, and each angle is interpolated as a plain number. So the set that is written is
//! the nearest to the one before, or the bone would spin the long way between two keys.

use glam::{DMat3, DQuat, DVec3};

/// A long turn is followed in steps of at most this many degrees, so that it keeps its whole turns.
const STEP: f64 = 10.0;
const MAX_STEPS: f64 = 3600.0;
/// With the cosine of Y under this, X and Z turn about one axis.
const GIMBAL_LOCK: f64 = 1e-6;

/// The degrees of Rx·Ry·Rz that give `rotation`, and are nearest to `near`.
pub fn angles_near(rotation: DQuat, near: DVec3) -> DVec3 {
    let matrix = DMat3::from_quat(rotation.normalize());
    let atan = |sine: f64, cosine: f64| libm::atan2(sine, cosine).to_degrees();
    let cos_y = libm::hypot(matrix.x_axis.x, matrix.y_axis.x);
    let y = atan(matrix.z_axis.x, cos_y);
    let unwrapped = |angles: DVec3| angles + ((near - angles) / 360.0).round() * 360.0;
    if cos_y < GIMBAL_LOCK {
        let together = atan(matrix.y_axis.z, matrix.y_axis.y);
        return unwrapped(DVec3::new(near.x, y, (together - near.x) * y.signum()));
    }
    let x = atan(-matrix.z_axis.y, matrix.z_axis.z);
    let z = atan(-matrix.y_axis.x, matrix.x_axis.x);
    let first = unwrapped(DVec3::new(x, y, z));
    let second = unwrapped(DVec3::new(x + 180.0, 180.0 - y, z + 180.0));
    if first.distance(near) <= second.distance(near) { first } else { second }
}

/// The angles at the end of a turn of some `degrees` from `start`. `rotation_after` gives the rotation after any part of it.
pub fn angles_after_turn(start: DVec3, degrees: f64, rotation_after: impl Fn(f64) -> DQuat) -> DVec3 {
    let steps = (degrees.abs() / STEP).ceil().clamp(1.0, MAX_STEPS);
    let mut angles = start;
    for step in 1..=steps as u32 {
        angles = angles_near(rotation_after(degrees * f64::from(step) / steps), angles);
    }
    to_hundredths(angles)
}

/// A hundredth of a degree moves the end of a long bone by a tenth of a millimetre.
pub fn to_hundredths(angles: DVec3) -> DVec3 {
    (angles * 100.0).round() / 100.0
}

/// A turn about a unit axis.
pub fn turn_about(axis: DVec3, degrees: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::rotation_from_degrees;

    #[test]
    fn any_angles_are_found_again_from_near_by_even_in_gimbal_lock() {
        let sizes = [-400.0, -170.0, -90.0, -20.0, 0.0, 45.0, 90.0, 130.0, 270.0];
        for x in sizes {
            for y in sizes {
                for z in sizes {
                    let angles = DVec3::new(x, y, z);
                    let found =
                        angles_near(rotation_from_degrees(angles), angles + DVec3::new(0.0, 3.0, -4.0));
                    assert!(found.abs_diff_eq(angles, 1e-5), "{angles} gave {found}");
                }
            }
        }
    }

    #[test]
    fn a_turn_keeps_its_whole_turns() {
        for axis in DVec3::AXES {
            assert_eq!(angles_after_turn(DVec3::ZERO, -450.0, |part| turn_about(axis, part)), axis * -450.0);
        }
    }
}
