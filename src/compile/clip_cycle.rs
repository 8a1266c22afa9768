//! Decides whether a clip is a cycle, for the outputs that must say so.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::anim::{Blend, Clip, Cue};
use crate::base::ids::ObjectId;
use crate::eval::{Frame, Solo};
use crate::rigging::extract_root_motion;
use crate::scene::{ModelPose, NamedClip, Scene};

/// Whether the clip's end runs on into its start, apart from any travel.
pub fn is_cycle(scene: &Scene, actor: ObjectId, named: &NamedClip) -> bool {
    let clip = &named.clip;
    // Other tools do not say whether a clip loops, so only a clip that a person wrote is taken at its word.
    if clip.looping && !named.written_tracks.is_empty() {
        return true;
    }
    let cue = cue_in_place(scene, actor, clip);
    let solo = Solo { actor, cue: &cue, swings: None };
    let [start, end] = [0.0, clip.duration].map(|t| Frame::with_solo(&scene.objects, t, Some(solo)));
    let radius = start.posed_bounds(actor, &scene.assets).map_or(0.0, |bounds| bounds.radius());
    are_alike(&start.pose(actor), &end.pose(actor), radius)
}

/// Plays the clip once from time 0, with its travel taken out.
pub fn cue_in_place(scene: &Scene, actor: ObjectId, clip: &Arc<Clip>) -> Cue {
    let root_motion = extract_root_motion(&scene.objects[actor].skeleton, clip);
    Cue { looping: false, root_motion, ..Cue::plain(Arc::clone(clip), 0.0) }
}

/// Whether two poses are close enough to be the two ends of a cycle. `radius` is the body's, in model space.
fn are_alike(first: &ModelPose, last: &ModelPose, radius: f64) -> bool {
    let axes_match = |a: DVec3, b: DVec3| a.distance(b) <= 0.5 * a.length();
    let bones_match = |(a, b): (&DAffine3, &DAffine3)| {
        a.translation.distance(b.translation) < 0.1 * radius + 1e-9
            && (0..3).all(|axis| axes_match(a.matrix3.col(axis), b.matrix3.col(axis)))
    };
    first.bones.iter().zip(&last.bones).all(bones_match)
        && first.local.morphs.iter().zip(&last.local.morphs).all(|(a, b)| a.distance_to(*b) < 0.1)
}
