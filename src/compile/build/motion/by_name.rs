//! Gives each track of a motion to the bone that it names.

use std::collections::HashMap;

use super::{BoundMotion, MotionBinder};
use crate::anim::Clip;
use crate::base::diagnostic::Report;
use crate::base::ids::BoneId;
use crate::compile::build::bone_map::Pair;
use crate::compile::build::track_names::TrackMatcher;
use crate::document::Space;
use crate::rigging::{self, Humanoid};

impl MotionBinder<'_> {
    pub(super) fn bind_by_name(
        &self,
        pairs: &[Pair],
        may_guess: bool,
        clip: &mut Clip,
        report: &mut Report,
    ) -> BoundMotion {
        let names = self.track_names();
        let mut assigned: HashMap<_, _> = pairs.iter().copied().collect();
        let humanoid = if may_guess && !names.is_empty() {
            rigging::recognise_humanoid(&self.rig.skeleton, &self.body.skin)
        } else {
            None
        };
        if let Some(humanoid) = &humanoid {
            self.assign_by_body_part(humanoid, &names, &mut assigned);
        }
        let claims = assigned.iter().filter_map(|(&track, &bone)| Some((bone?, names[track]))).collect();
        let unassigned =
            (0..names.len()).filter(|track| !assigned.contains_key(track)).map(|track| names[track]);
        let mut matcher = TrackMatcher::new(unassigned, &claims, self.rig, self.actor);

        let mut bone_map = Vec::new();
        let mut written_tracks = Vec::new();
        let mut unmatched = Vec::new();
        for (index, track) in self.motion.tracks.iter().enumerate() {
            let matched = match assigned.get(&index) {
                Some(None) => continue,
                Some(&Some(bone)) => Ok(bone),
                None => matcher.bone_for(track, report),
            };
            let bone = match matched {
                Ok(bone) => bone,
                Err(suggestion) => {
                    unmatched.push((track.bone.value.clone(), suggestion.map(str::to_owned)));
                    continue;
                }
            };
            clip.tracks.push(self.track(track, bone, &self.rig.skeleton));
            if self.motion.space == Space::Model && track.copy.is_none() {
                written_tracks.push((bone, track.bone.place.clone()));
            }
            if !claims.is_empty() {
                bone_map.push((track.bone.value.clone(), bone));
            }
        }
        if let Some(humanoid) = &humanoid {
            rigging::carry_loose_bones(&self.rig.skeleton, humanoid, clip);
        }
        BoundMotion {
            bone_map: bone_map.into(),
            written_tracks: written_tracks.into(),
            place: if self.motion.space == Space::Model { self.motion.place.clone() } else { None },
            unmatched,
            ..BoundMotion::default()
        }
    }

    /// Gives each track that names no bone the bone of the body part that it names, if no other track has that.
    fn assign_by_body_part(
        &self,
        humanoid: &Humanoid,
        names: &[&str],
        assigned: &mut HashMap<usize, Option<BoneId>>,
    ) {
        let by_name: Vec<_> = names.iter().map(|name| self.rig.names.find(name).only()).collect();
        for (track, guess) in humanoid.bones_for(names).into_iter().enumerate() {
            // Some rigs have a `Hips` that does not carry the legs.
            let is_loose_hips = guess == Some(humanoid.hips) && self.rig.names.exact(names[track]).is_none();
            let is_taken = || by_name.contains(&guess) || assigned.values().any(|&bone| bone == guess);
            if guess.is_some() && (by_name[track].is_none() || is_loose_hips) && !is_taken() {
                assigned.entry(track).or_insert(guess);
            }
        }
    }
}
