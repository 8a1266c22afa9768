//! Finds the bones that a sprite sheet's options name.

use crate::base::diagnostic::{listed, nearest, quoted};
use crate::base::error::{Error, Result};
use crate::base::ids::BoneId;
use crate::rigging::{BoneNames, Humanoid};
use crate::scene::Object;

/// A bone whose position is given for each sprite.
pub struct TrackedBone<'a> {
    /// The name that the user gave, which may not be the skeleton's.
    pub name: &'a str,
    pub bone: BoneId,
}

pub fn select_bones<'a>(
    actor: &Object,
    humanoid: Option<&Humanoid>,
    names: &'a [String],
) -> Result<Vec<TrackedBone<'a>>> {
    names.iter().map(|name| Ok(TrackedBone { name, bone: bone_named(actor, humanoid, name)? })).collect()
}

/// On a humanoid, a name may also say only what the bone is, as `hand_r` does.
fn bone_named(actor: &Object, humanoid: Option<&Humanoid>, name: &str) -> Result<BoneId> {
    let bone_names = || actor.bones().iter().map(|bone| bone.name.as_str());
    let index = BoneNames::new(bone_names());
    if let Some(bone) = index.find(name).only() {
        return Ok(bone);
    }
    if let Some(bone) = humanoid.and_then(|humanoid| humanoid.bones_for(&[name])[0]) {
        return Ok(bone);
    }
    if let Some(message) = index.ambiguity(name, "bones") {
        return Err(Error::failed(message));
    }
    let advice = match nearest(name, bone_names()) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => format!("its bones are {}", listed(bone_names())),
    };
    Err(Error::failed(format!("{} is not a bone of {}; {advice}", quoted(name), quoted(&actor.name))))
}
