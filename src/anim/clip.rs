//! A motion whose tracks are tied to one skeleton's bones.

use glam::{DMat3, DQuat, DVec3};

use super::{Curve, Skeleton};
use crate::base::math::{Transform, rotation_from_degrees, rotation_of};

#[derive(Clone)]
pub enum Rotation {
    /// Degrees, interpolated number by number, so that 0 to 360 is a full turn.
    Angles(Curve<DVec3>),
    Quaternions(Curve<DQuat>),
}

/// What takes a change along the model's axes to a bone's own transform.
#[derive(Clone)]
pub struct ModelAxes {
    /// The parent's rotation in the model at rest.
    parent: DQuat,
    to_parent: DMat3,
    /// How much each of the bone's axes lies along each of the model's.
    shares: DMat3,
}

impl ModelAxes {
    /// `None` if they are the bone's own.
    pub fn of(skeleton: &Skeleton, bone: usize) -> Option<Box<Self>> {
        let (parent, own) = (skeleton.bones()[bone].parent, skeleton.at_rest(bone).matrix3);
        let linear = parent.map_or(DMat3::IDENTITY, |parent| skeleton.at_rest(parent).matrix3);
        let axes = DMat3::from_quat(rotation_of(own));
        let squared = |axis: usize| axes.col(axis) * axes.col(axis);
        let axes = Self {
            parent: rotation_of(linear),
            to_parent: parent.map_or(DMat3::IDENTITY, |parent| skeleton.inverse_rest(parent).matrix3),
            shares: DMat3::from_cols(squared(0), squared(1), squared(2)).transpose(),
        };
        (linear != DMat3::IDENTITY || own != DMat3::IDENTITY).then(|| axes.into())
    }
}

/// A track's keys come this many seconds late, and wrap around in this period.
#[derive(Clone, Copy)]
pub struct Lag {
    pub seconds: f64,
    /// Above zero.
    pub period: f64,
}

impl Lag {
    pub fn written_time(self, t: f64) -> f64 {
        (t - self.seconds).rem_euclid(self.period)
    }
}

#[derive(Clone)]
pub struct Track {
    pub bone: usize,
    pub rotation: Option<Rotation>,
    /// Added to the rest translation.
    pub offset: Option<Curve<DVec3>>,
    pub scale: Option<Curve<DVec3>>,
    /// With these, the curves change the rest transform along the model's axes. Without, they are in the parent's
    /// space, and the rotation and scale replace those at rest.
    pub axes: Option<Box<ModelAxes>>,
    pub lag: Option<Lag>,
}

impl Track {
    /// Of its keys, curve by curve.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let (angles, quaternions) = match &self.rotation {
            Some(Rotation::Angles(curve)) => (Some(curve), None),
            Some(Rotation::Quaternions(curve)) => (None, Some(curve)),
            None => (None, None),
        };
        let vectors = [angles, self.offset.as_ref(), self.scale.as_ref()].into_iter().flatten();
        let written = vectors.flat_map(Curve::times).chain(quaternions.into_iter().flat_map(Curve::times));
        // Where a late track wraps around, it may jump.
        let seam = self.lag.map(|_| 0.0);
        written.chain(seam).map(|t| self.lag.map_or(t, |lag| (t + lag.seconds).rem_euclid(lag.period)))
    }

    /// Moves the bone's transform from rest to where it is at clip time `t`.
    pub fn apply(&self, t: f64, local: &mut Transform) {
        let axes = self.axes.as_deref();
        let t = self.lag.map_or(t, |lag| lag.written_time(t));
        if let Some(rotation) = &self.rotation {
            let turn = match rotation {
                Rotation::Angles(curve) => rotation_from_degrees(curve.sample(t)),
                Rotation::Quaternions(curve) => curve.sample(t),
            };
            local.rotation =
                axes.map_or(turn, |axes| axes.parent.inverse() * turn * axes.parent * local.rotation);
        }
        if let Some(offset) = self.offset.as_ref().map(|curve| curve.sample(t)) {
            local.translation += axes.map_or(offset, |axes| axes.to_parent * offset);
        }
        if let Some(scale) = self.scale.as_ref().map(|curve| curve.sample(t)) {
            local.scale = axes.map_or(scale, |axes| axes.shares * scale * local.scale);
        }
    }
}

#[derive(Clone, Default)]
pub struct Clip {
    /// Seconds; zero for a single pose.
    pub duration: f64,
    pub looping: bool,
    /// At most one for each bone.
    pub tracks: Vec<Track>,
    /// The weights of the model's morph targets, by index.
    pub morphs: Vec<(usize, Curve<f64>)>,
}

impl Clip {
    /// From the scene's time to the clip's own.
    pub fn time(&self, t: f64) -> f64 {
        if self.looping && self.duration > 0.0 { t.rem_euclid(self.duration) } else { t.min(self.duration) }
    }

    /// Moves the bones' local transforms from rest to where they are at clip time `t`.
    pub fn apply(&self, t: f64, locals: &mut [Transform]) {
        self.tracks.iter().for_each(|track| track.apply(t, &mut locals[track.bone]));
    }

    /// Its two ends, and the time of each key between them, in order.
    pub fn key_times(&self) -> Vec<f64> {
        let keys = self
            .tracks
            .iter()
            .flat_map(Track::times)
            .chain(self.morphs.iter().flat_map(|(_, curve)| curve.times()));
        let mut times: Vec<_> =
            keys.filter(|&t| t > 0.0 && t < self.duration).chain([0.0, self.duration]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }
}
