//! Finds the bone that each track of a motion names, and says which found none.

use std::collections::HashMap;

use super::skeleton::Rig;
use crate::base::diagnostic::{Code, Finding, Report, Speller, listed, quoted};
use crate::base::ids::{BoneId, TiVec};
use crate::base::names::NameMatch;
use crate::document;

pub struct TrackMatcher<'a> {
    rig: &'a Rig,
    bones: TiVec<BoneId, &'a str>,
    speller: Speller<'a>,
    actor: String,
    /// The track that moves each bone. Exact names have first claim.
    claims: HashMap<BoneId, &'a str>,
}

impl<'a> TrackMatcher<'a> {
    /// `names` are of the tracks that have to be matched, and `assigned` are the bones that other tracks have already.
    pub fn new(
        names: impl Iterator<Item = &'a str>,
        assigned: &HashMap<BoneId, &'a str>,
        rig: &'a Rig,
        actor: &str,
    ) -> Self {
        let mut claims: HashMap<_, _> =
            names.filter_map(|name| Some((rig.names.exact(name)?, name))).collect();
        claims.extend(assigned);
        Self {
            rig,
            bones: rig.bone_names().collect(),
            speller: Speller::new(rig.bone_names()),
            actor: quoted(actor),
            claims,
        }
    }

    /// The track's bone; or, for an unmatched track, the suggestion.
    pub fn bone_for(
        &mut self,
        track: &'a document::Track,
        report: &mut Report,
    ) -> Result<BoneId, Option<&'a str>> {
        let name = track.bone.value.as_str();
        let actor = &self.actor;
        let (cause, help, suggestion) = match self.rig.names.find(name) {
            NameMatch::Exact(bone) if self.claims[&bone] == name => return Ok(bone),
            NameMatch::Exact(bone) | NameMatch::Loose(bone) => {
                let claim = *self.claims.entry(bone).or_insert(name);
                let bone_name = quoted(self.bones[bone]);
                if claim == name {
                    let message = format!("the track {} is taken to mean the bone {bone_name}", quoted(name));
                    report.add(Finding::note(Code::LooseBone, message), &track.bone.place);
                    return Ok(bone);
                }
                let cause =
                    format!("fits the bone {bone_name} of {actor}, but the track {} has it", quoted(claim));
                (cause, String::new(), Some(self.bones[bone]))
            }
            NameMatch::Ambiguous(fits) => {
                let cause = format!(
                    "fits several bones of {actor}: {}",
                    listed(fits.iter().map(|&bone| self.bones[bone]))
                );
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
        let finding = Finding::warning(Code::UnmatchedBone, format!("the track {} {cause}", quoted(name)));
        let mut finding = finding.help(help).suggest(suggestion);
        if matches!(self.rig.names.find(name), NameMatch::None) {
            finding = finding.fix_if_certain(name, self.bones.iter().copied());
        }
        report.add(finding, &track.bone.place);
        Err(suggestion)
    }
}
