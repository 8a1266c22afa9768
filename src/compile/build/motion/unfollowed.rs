//! Reports the tracks of retargeted motions that no bone of the actor follows.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use by_address::ByAddress;

use super::{BoundMotion, MotionBinder};
use crate::base::diagnostic::{Code, Finding, counted, listed_in_full, quoted};
use crate::compile::build::shared::MotionTarget;
use crate::compile::build::skeleton::Rig;

impl MotionBinder<'_> {
    /// `are_humanoids` is of the motion's skeleton and of the actor's.
    pub(super) fn unfollowed_bones(&self, names: &[&str], are_humanoids: [bool; 2]) -> Option<Finding> {
        const NAMES_ONLY: &str = "so only names were matched; pair the bones in `boneMap`";
        let actor = quoted(self.actor);
        let help = match are_humanoids {
            _ if self.rig.skeleton.bones().is_empty() => {
                r#"give the actor a `skeleton`, which for a humanoid can be `"auto"`"#.to_owned()
            }
            [true, true] => {
                "the rest of the body plays; give these bones in `boneMap`, or `null` to drop them".to_owned()
            }
            [true, false] => format!("{actor} was not recognised as a humanoid, {NAMES_ONLY}"),
            [false, _] => format!("the motion was not recognised as a humanoid's, {NAMES_ONLY}"),
        };
        let message = format!("no bone of {actor} follows {}", listed_in_full(names.iter().copied()));
        (!names.is_empty()).then(|| Finding::warning(Code::UnmatchedBone, message).help(help))
    }
}

/// The needless tracks that have been noted for each rig, so that a crowd gets one note.
#[derive(Default)]
pub struct NeedlessTrackNotes(HashSet<(ByAddress<Arc<Rig>>, BTreeSet<String>)>);

impl NeedlessTrackNotes {
    /// One note for all the motions of an actor, unless it would repeat an earlier actor's.
    pub fn note(&mut self, target: &MotionTarget, motions: &[Option<Arc<BoundMotion>>]) -> Option<Finding> {
        let needless = || motions.iter().flatten().flat_map(|motion| &motion.needless);
        let first = quoted(needless().next()?);
        let names: BTreeSet<_> = needless().cloned().collect();
        let tracks = match names.len() - 1 {
            0 => first,
            others => format!("{first} or {}", counted(others, "other track", "other tracks")),
        };
        if !self.0.insert((ByAddress(Arc::clone(target.rig?)), names)) {
            return None;
        }
        let message = format!("no bone of {} follows {tracks}", quoted(target.actor));
        let help = "nothing is lost: these are end sites, controls, or hands, fingers or toes that the actor does not have";
        Some(Finding::note(Code::UnmatchedBone, message).help(help))
    }
}
