//! Goes through the keys of clips, paths and the camera, for those that do not do what they were written for.

mod long_way_round;
mod loop_pop;
mod playback;

use std::collections::HashSet;
use std::sync::Arc;

use self::playback::Playback;
pub use self::playback::entry_in_play;
use super::finding::FaultFinding;
use super::samples::SampledFilm;
use crate::anim::Cue;
use crate::base::diagnostic::Fault;

type ClipCheck = fn(&Playback) -> Vec<FaultFinding>;

const CLIP_CHECKS: [(Fault, ClipCheck); 2] =
    [(Fault::LoopPop, loop_pop::check), (Fault::LongWayRound, long_way_round::check_clip)];

/// The findings follow the order of the objects, whatever their codes, so the report lists motion files in that order.
pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let mut findings = Vec::new();
    // A clip has each kind of fault once, however many play it.
    let mut reported = HashSet::new();
    for (id, object) in
        scene.objects.iter_enumerated().filter(|(_, object)| !object.is_in_set() && object.copy_of.is_none())
    {
        let single_cue = object.performance.clip.clone().map(|clip| Cue::plain(clip, 0.0));
        let playbacks = match &object.performance.timeline {
            Some(timeline) => Playback::of_cues(scene, id, &timeline.cues, &timeline.layers),
            None => Playback::of_cues(scene, id, single_cue.as_slice(), &[]),
        };
        for playback in &playbacks {
            for (fault, check_clip) in CLIP_CHECKS {
                let key = (Arc::as_ptr(&playback.cue.clip), fault);
                if reported.contains(&key) || object.provenance.allowed.contains(&fault) {
                    continue;
                }
                let found = check_clip(playback);
                if !found.is_empty() {
                    reported.insert(key);
                    findings.extend(found);
                }
            }
        }
        findings.extend(long_way_round::check_path(scene, id));
    }
    findings.extend(long_way_round::check_camera_roll(scene));
    findings.retain(|finding| finding.span.start < scene.duration() && finding.span.end > 0.0);
    findings
}
