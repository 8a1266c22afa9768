//! Short ways for tests to write tracks and clips, and to compare points.

use glam::DVec3;

use super::{Clip, Curve, Ease, Rotation, Track};
use crate::base::ids::BoneId;

#[track_caller]
pub fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-6), "{actual} is not {expected:?}");
}

/// A linear curve.
pub fn curve(keys: &[(f64, [f64; 3])]) -> Curve<DVec3> {
    Curve::new(keys.iter().map(|&(t, value)| (t, value.into())), Ease::Linear).unwrap()
}

/// A track without curves.
pub fn track(bone: BoneId) -> Track {
    Track { bone, rotation: None, offset: None, scale: None, model_axes: None, lag: None }
}

/// Holds the bone at these angles, in degrees.
pub fn rotated(bone: BoneId, angles: [f64; 3]) -> Track {
    Track { rotation: Some(Rotation::Angles(curve(&[(0.0, angles)]))), ..track(bone) }
}

/// Moves the bone through these offsets from rest.
pub fn moved(bone: BoneId, keys: &[(f64, [f64; 3])]) -> Track {
    Track { offset: Some(curve(keys)), ..track(bone) }
}

/// A clip of one second, which does not loop.
pub fn clip(tracks: impl IntoIterator<Item = Track>) -> Clip {
    Clip { duration: 1.0, tracks: tracks.into_iter().collect(), ..Clip::default() }
}
