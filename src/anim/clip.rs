//! A motion whose tracks are tied to one skeleton's bones, and how it is sampled.

use glam::{DMat3, DQuat, DVec3};

use super::{Curve, Skeleton};
use crate::base::ids::{BoneId, TiSlice};
use crate::base::math::{Transform, rotation_from_degrees, rotation_of};

#[derive(Clone, Default)]
pub struct Clip {
    /// What its own file calls it. An actor may know it by another name.
    pub name: Option<String>,
    /// Seconds; zero for a single pose.
    pub duration: f64,
    pub looping: bool,
    /// At most one for each bone.
    pub tracks: Vec<Track>,
    /// The index of one of the model's morph targets, and its weight.
    pub morphs: Vec<(usize, Curve<f64>)>,
}

impl Clip {
    /// From the film's time to clip time: the clip loops, or else holds its end.
    pub fn time(&self, t: f64) -> f64 {
        if self.looping && self.duration > 0.0 { t.rem_euclid(self.duration) } else { t.min(self.duration) }
    }

    /// Poses the bones' transforms in local space, which must be at rest.
    pub fn apply(&self, clip_time: f64, locals: &mut TiSlice<BoneId, Transform>) {
        for track in &self.tracks {
            track.apply(clip_time, &mut locals[track.bone]);
        }
    }

    /// The clip's two ends, and the clip time of each key between them, in order and without repeats.
    pub fn key_times(&self) -> Vec<f64> {
        let bone_keys = self.tracks.iter().flat_map(Track::times);
        let morph_keys = self.morphs.iter().flat_map(|(_, curve)| curve.times());
        let inner_keys = bone_keys.chain(morph_keys).filter(|&t| t > 0.0 && t < self.duration);
        let mut times: Vec<_> = inner_keys.chain([0.0, self.duration]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }
}

/// The curves of one bone.
#[derive(Clone)]
pub struct Track {
    pub bone: BoneId,
    pub rotation: Option<Rotation>,
    /// Added to the rest translation.
    pub offset: Option<Curve<DVec3>>,
    pub scale: Option<Curve<DVec3>>,
    /// With these, the curves are changes from rest along the axes of model space. Without, they are in local space,
    /// and the rotation and scale replace those at rest.
    pub model_axes: Option<Box<ModelAxes>>,
    pub lag: Option<Lag>,
}

impl Track {
    /// The clip times of the track's keys, curve by curve.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let (angles, quaternions) = match &self.rotation {
            Some(Rotation::Angles(curve)) => (Some(curve), None),
            Some(Rotation::Quaternions(curve)) => (None, Some(curve)),
            None => (None, None),
        };
        let vectors = [angles, self.offset.as_ref(), self.scale.as_ref()].into_iter().flatten();
        let written = vectors.flat_map(Curve::times).chain(quaternions.into_iter().flat_map(Curve::times));
        // Where a lagging track wraps around, it may jump.
        let seam = self.lag.is_some().then_some(0.0);
        written.chain(seam).map(|t| self.lag.map_or(t, |lag| lag.clip_time(t)))
    }

    /// Poses the bone's transform in local space, which must be at rest.
    pub fn apply(&self, clip_time: f64, local: &mut Transform) {
        let t = self.lag.map_or(clip_time, |lag| lag.written_time(clip_time));
        let axes = self.model_axes.as_deref();
        if let Some(curve) = &self.rotation {
            let rotation = curve.sample(t);
            local.rotation = axes.map_or(rotation, |axes| axes.local_rotation(rotation) * local.rotation);
        }
        if let Some(curve) = &self.offset {
            let offset = curve.sample(t);
            local.translation += axes.map_or(offset, |axes| axes.model_to_parent * offset);
        }
        if let Some(curve) = &self.scale {
            let scale = curve.sample(t);
            local.scale = axes.map_or(scale, |axes| axes.scale_shares * scale * local.scale);
        }
    }
}

#[derive(Clone)]
pub enum Rotation {
    /// Euler angles in degrees. Each is interpolated alone, so that 0 to 360 is a full turn.
    Angles(Curve<DVec3>),
    Quaternions(Curve<DQuat>),
}

impl Rotation {
    fn sample(&self, t: f64) -> DQuat {
        match self {
            Self::Angles(curve) => rotation_from_degrees(curve.sample(t)),
            Self::Quaternions(curve) => curve.sample(t),
        }
    }
}

/// The change of basis from model space to one bone's local space, at rest.
///
/// It lets a track say "about the model's X", whichever way the rig's author pointed the bone's axes.
#[derive(Clone)]
pub struct ModelAxes {
    /// The parent's rotation in model space.
    parent_rotation: DQuat,
    model_to_parent: DMat3,
    /// From a scale along the model's axes to one along the bone's: the squared cosines between the two sets of axes.
    scale_shares: DMat3,
}

impl ModelAxes {
    /// `None` if the bone and its parent have the model's axes already.
    pub fn of(skeleton: &Skeleton, bone: BoneId) -> Option<Box<Self>> {
        let parent = skeleton.parent(bone);
        let bone_to_model = skeleton.rest_matrix(bone).matrix3;
        let parent_to_model = parent.map_or(DMat3::IDENTITY, |parent| skeleton.rest_matrix(parent).matrix3);
        if parent_to_model == DMat3::IDENTITY && bone_to_model == DMat3::IDENTITY {
            return None;
        }
        let bone_axes = DMat3::from_quat(rotation_of(bone_to_model));
        let squared = |axis: usize| bone_axes.col(axis) * bone_axes.col(axis);
        Some(Box::new(Self {
            parent_rotation: rotation_of(parent_to_model),
            model_to_parent: parent
                .map_or(DMat3::IDENTITY, |parent| skeleton.inverse_rest_matrix(parent).matrix3),
            scale_shares: DMat3::from_cols(squared(0), squared(1), squared(2)).transpose(),
        }))
    }

    fn local_rotation(&self, model_rotation: DQuat) -> DQuat {
        self.parent_rotation.inverse() * model_rotation * self.parent_rotation
    }
}

/// A phase shift: the track's keys come late, and wrap around.
#[derive(Clone, Copy)]
pub struct Lag {
    pub seconds: f64,
    /// Seconds, above zero.
    pub period: f64,
}

impl Lag {
    /// The time on the track's curves that plays at this clip time.
    pub fn written_time(self, clip_time: f64) -> f64 {
        (clip_time - self.seconds).rem_euclid(self.period)
    }

    fn clip_time(self, written_time: f64) -> f64 {
        (written_time + self.seconds).rem_euclid(self.period)
    }
}
