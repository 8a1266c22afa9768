//! Finds the clips and the bones that a sprite sheet's options name.

use std::collections::HashSet;

use crate::base::diagnostic::{listed, listed_in_full, nearest, quoted};
use crate::base::error::{Error, Result};
use crate::base::ids::BoneId;
use crate::compile::find_clip;
use crate::rigging::{BoneNames, Humanoid, NameMatch};
use crate::scene::{NamedClip, Object};

/// A bone whose position is given for each sprite.
pub struct TrackedBone<'a> {
    /// The name that the user gave, which may not be the skeleton's.
    pub name: &'a str,
    pub bone: BoneId,
}

/// The clips to draw, each once and at least one. A clip of `None` is the rest pose.
///
/// Without `names`, it is the first clip that the actor plays. An empty list means all the clips that it could play.
pub fn select_clips<'a>(actor: &'a Object, names: Option<&[String]>) -> Result<Vec<Option<&'a NamedClip>>> {
    let all = &actor.clips.all;
    if names.is_some() && all.len() < actor.clips.names.len() {
        return Err(Error::usage("to choose clips, load the scene with `Loader::all_clips`"));
    }
    let mut clips: Vec<_> = match names {
        Some([]) if !all.is_empty() => all.iter().collect(),
        None | Some([]) => return Ok(vec![actor.clips.played.first()]),
        Some(names) => names.iter().map(|name| clip_named(actor, name)).collect::<Result<_>>()?,
    };
    let mut seen = HashSet::new();
    clips.retain(|&clip| seen.insert(&clip.name));
    Ok(clips.into_iter().map(Some).collect())
}

pub fn select_bones<'a>(
    actor: &Object,
    humanoid: Option<&Humanoid>,
    names: &'a [String],
) -> Result<Vec<TrackedBone<'a>>> {
    names.iter().map(|name| Ok(TrackedBone { name, bone: bone_named(actor, humanoid, name)? })).collect()
}

fn clip_named<'a>(actor: &'a Object, name: &str) -> Result<&'a NamedClip> {
    let clips = &actor.clips;
    if let Some(index) = find_clip(&clips.names, name) {
        return Ok(&clips.all[index]);
    }
    let known = if clips.all.is_empty() {
        "none".to_owned()
    } else {
        listed_in_full(clips.names.iter().map(String::as_str))
    };
    Err(Error::failed(format!("{} has no clip {}; its clips are {known}", quoted(&actor.name), quoted(name))))
}

/// On a humanoid, a name may also say only what the bone is, as `hand_r` does.
fn bone_named(actor: &Object, humanoid: Option<&Humanoid>, name: &str) -> Result<BoneId> {
    let bone_names = || actor.bones().iter().map(|bone| bone.name.as_str());
    if let NameMatch::Exact(bone) | NameMatch::Loose(bone) = BoneNames::new(bone_names()).find(name) {
        return Ok(bone);
    }
    if let Some(bone) = humanoid.and_then(|humanoid| humanoid.bones_for(&[name])[0]) {
        return Ok(bone);
    }
    let advice = match nearest(name, bone_names()) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => format!("its bones are {}", listed(bone_names())),
    };
    Err(Error::failed(format!("{} is not a bone of {}; {advice}", quoted(name), quoted(&actor.name))))
}
