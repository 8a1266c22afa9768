//! Ties a motion's tracks to a skeleton's bones, and says which found none.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::skeleton::Rig;
use crate::diagnostic::{Finding, Report, Speller, UNMATCHED_BONE, UnmatchedBone, listed, quoted};
use crate::format::document::{self, Motion, TrackKey};
use crate::rig::{Clip, Curve, Ease, NameMatch, Track};

pub struct BoundMotion {
    pub clip: Arc<Clip>,
    /// Track names, each with its suggestion.
    unmatched: Vec<(String, Option<String>)>,
}

impl BoundMotion {
    /// Without a `rig`, which was broken, nothing can be said about the tracks.
    pub fn compile(motion: &Motion, rig: Option<&Rig>, actor: &str, report: &mut Report) -> Self {
        let last_key =
            motion.tracks.iter().flat_map(|track| &track.keys).map(|key| key.t).fold(0.0, f64::max);
        let mut clip = Clip {
            duration: motion.duration.unwrap_or(last_key),
            looping: motion.looping,
            tracks: Vec::new(),
        };
        let mut unmatched = Vec::new();
        if let Some(rig) = rig {
            let mut matcher = Matcher::new(motion, rig, actor);
            for track in &motion.tracks {
                match matcher.bone_for(track, report) {
                    Ok(bone) => clip.tracks.push(curves(track, bone, motion.ease)),
                    Err(suggestion) => {
                        unmatched.push((track.bone.value.clone(), suggestion.map(str::to_owned)))
                    }
                }
            }
        }
        Self { clip: clip.into(), unmatched }
    }

    pub fn list_unmatched(&self, actor: &str, report: &mut Report) {
        for (name, suggestion) in self.unmatched.iter().cloned() {
            report.list_unmatched(UnmatchedBone { actor: actor.to_owned(), name, suggestion });
        }
    }
}

fn curves(track: &document::Track, bone: usize, ease: Ease) -> Track {
    let curve = |value: fn(&TrackKey) -> Option<DVec3>| {
        Curve::new(track.keys.iter().filter_map(|key| Some((key.t, value(key)?))), ease)
    };
    Track {
        bone,
        rotation: curve(|key| key.rot),
        offset: curve(|key| key.pos),
        scale: curve(|key| key.scale),
    }
}

struct Matcher<'a> {
    rig: &'a Rig,
    bones: Vec<&'a str>,
    speller: Speller<'a>,
    actor: String,
    /// The track that moves each bone. Exact names have first claim.
    claims: HashMap<usize, &'a str>,
}

impl<'a> Matcher<'a> {
    fn new(motion: &'a Motion, rig: &'a Rig, actor: &str) -> Self {
        let names = motion.tracks.iter().map(|track| track.bone.value.as_str());
        let claims = names.filter_map(|name| Some((rig.names.exact(name)?, name))).collect();
        Self {
            rig,
            bones: rig.bone_names().collect(),
            speller: Speller::new(rig.bone_names()),
            actor: quoted(actor),
            claims,
        }
    }

    /// The track's bone; or, for an unmatched track, the suggestion.
    fn bone_for(
        &mut self,
        track: &'a document::Track,
        report: &mut Report,
    ) -> Result<usize, Option<&'a str>> {
        let (name, actor) = (track.bone.value.as_str(), &self.actor);
        let (cause, help, suggestion) = match self.rig.names.find(name) {
            NameMatch::Exact(bone) => return Ok(bone),
            NameMatch::Loose(bone) => {
                let (claim, bone_name) = (*self.claims.entry(bone).or_insert(name), quoted(self.bones[bone]));
                if claim == name {
                    let message = format!("the track {} is taken to mean the bone {bone_name}", quoted(name));
                    report.add(Finding::note("loose-bone", message), &track.bone.place);
                    return Ok(bone);
                }
                let cause =
                    format!("fits the bone {bone_name} of {actor}, but the track {} has it", quoted(claim));
                (cause, String::new(), Some(self.bones[bone]))
            }
            NameMatch::Ambiguous(fits) => {
                let cause =
                    format!("fits several bones of {actor}: {}", listed(fits.iter().map(|&b| self.bones[b])));
                (cause, String::new(), Some(self.bones[fits[0]]))
            }
            NameMatch::None if self.bones.is_empty() => {
                (format!("matches no bone: {actor} has none"), "give the actor a `skeleton`".to_owned(), None)
            }
            NameMatch::None => {
                let help = format!("its bones are {}", listed(self.bones.iter().copied()));
                (format!("matches no bone of {actor}"), help, self.speller.nearest(name, None))
            }
        };
        let finding = Finding::warning(UNMATCHED_BONE, format!("the track {} {cause}", quoted(name)));
        report.add(finding.help(help).suggest(suggestion), &track.bone.place);
        Err(suggestion)
    }
}
