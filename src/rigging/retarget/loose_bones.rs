//! Makes *loose* bones follow the body. Those are not children of the bones that they belong to, such as feet that hang
//! from the root of a rig made for inverse kinematics.

use glam::{DAffine3, DVec3};

use super::delta::Delta;
use super::tracks::{bake_tracks, sample_times};
use crate::anim::{Clip, Curve, Ease, Skeleton, Track, parents_first};
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::base::math::rotation_of;
use crate::rigging::{Humanoid, bake};

/// How far a baked scale may stray.
const SCALE_TOLERANCE: f64 = 1e-3;

/// Gives each loose bone a track that moves it as if it were a child of its anatomical parent.
pub fn carry_loose_bones(skeleton: &Skeleton, humanoid: &Humanoid, clip: &mut Clip) {
    let parents = &humanoid.figure.parents;
    let loose: Vec<_> =
        skeleton.bones().keys().filter(|&bone| parents[bone] != skeleton.parent(bone)).collect();
    if loose.is_empty() {
        return;
    }
    let order = parents_first(parents);
    let deltas_at = |t| reparented_deltas(skeleton, &skeleton.pose(clip, t), parents, &order);
    let times = sample_times(clip);
    for mut track in bake_tracks(skeleton, &loose, &times, |sample| deltas_at(times[sample])) {
        if let Some(replaced) = clip.tracks.iter().position(|old| old.bone == track.bone) {
            track.scale = scale_without_lag(clip.tracks.remove(replaced), clip.duration);
        }
        clip.tracks.push(track);
    }
}

/// Each bone's delta if it moved against the parent in `parents` as, in `pose`, it does against that in the skeleton.
fn reparented_deltas(
    skeleton: &Skeleton,
    pose: &TiSlice<BoneId, DAffine3>,
    parents: &TiSlice<BoneId, Option<BoneId>>,
    order: &[BoneId],
) -> TiVec<BoneId, Delta> {
    let posed = |bone: BoneId| {
        let rotation =
            rotation_of(pose[bone].matrix3) * rotation_of(skeleton.rest_matrix(bone).matrix3).inverse();
        Delta::about(skeleton.head(bone), pose[bone].translation, rotation)
    };
    let mut deltas = ti_vec![Delta::IDENTITY; parents.len()];
    for &bone in order {
        let head = skeleton.head(bone);
        let old_parent = skeleton.parent(bone).map_or(Delta::IDENTITY, posed);
        let (rotation, offset) = posed(bone).relative_to(old_parent, head);
        let new_parent = Delta::of_parent(parents[bone], &deltas);
        deltas[bone] = Delta::about(head, new_parent.apply(head + offset), new_parent.rotation * rotation);
    }
    deltas
}

/// The track's scale by clip time, with any lag baked in.
fn scale_without_lag(track: Track, duration: f64) -> Option<Curve<DVec3>> {
    let (Some(scale), Some(lag)) = (&track.scale, track.lag) else { return track.scale };
    let times = Clip { duration, tracks: vec![track.clone()], ..Clip::default() }.key_times();
    Curve::new(bake(times, SCALE_TOLERANCE, |t| scale.sample(lag.written_time(t))), Ease::Linear)
}
