//! A motion whose tracks are tied to one skeleton's bones.

use glam::DVec3;

use super::Curve;
use crate::math::{Transform, rotation_from_degrees};

pub struct Track {
    pub bone: usize,
    /// Degrees, interpolated number by number, so that 0 to 360 is a full turn.
    pub rotation: Option<Curve<DVec3>>,
    /// Added to the rest translation.
    pub offset: Option<Curve<DVec3>>,
    pub scale: Option<Curve<DVec3>>,
}

pub struct Clip {
    /// Seconds; zero for a single pose.
    pub duration: f64,
    pub looping: bool,
    /// At most one for each bone.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// Moves the bones' local transforms from rest to where they are at scene time `t`.
    pub fn apply(&self, t: f64, locals: &mut [Transform]) {
        let t = if self.looping && self.duration > 0.0 {
            t.rem_euclid(self.duration)
        } else {
            t.min(self.duration)
        };
        for track in &self.tracks {
            let local = &mut locals[track.bone];
            if let Some(curve) = &track.rotation {
                local.rotation = rotation_from_degrees(curve.sample(t));
            }
            if let Some(curve) = &track.offset {
                local.translation += curve.sample(t);
            }
            if let Some(curve) = &track.scale {
                local.scale = curve.sample(t);
            }
        }
    }
}
