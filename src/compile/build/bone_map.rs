//! Resolves the names on both sides of an actor's `boneMap`.

use super::skeleton::Rig;
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::ids::BoneId;
use crate::document::BoneMap;
use crate::json::Located;
use crate::rigging::BoneNames;

/// A name in the motion, and the actor's bone that follows it, or `None` if it is dropped.
pub type NamedPair<'a> = (&'a Located<String>, Option<BoneId>);

/// The same, with the name's index among the motion's tracks or bones.
pub type Pair = (usize, Option<BoneId>);

/// Resolves the right side. Entries that name no bone of the actor, or one that is taken, are reported and left out.
pub fn find_actor_bones<'a>(
    bone_map: &'a BoneMap,
    rig: &Rig,
    actor: &str,
    report: &mut Report,
) -> Vec<NamedPair<'a>> {
    let mut pairs: Vec<NamedPair> = Vec::new();
    for (from, to) in bone_map {
        let Some(to) = to else {
            pairs.push((from, None));
            continue;
        };
        let Some(bone) = rig.names.find(&to.value).only() else {
            let message =
                format!("`boneMap` names {}, which is not a bone of {}", quoted(&to.value), quoted(actor));
            let finding = Finding::error(Code::UnknownBone, message)
                .help(format!("its bones are {}", listed(rig.bone_names())))
                .correct(&to.value, || rig.bone_names());
            report.add(rig.names.explain(&to.value, "bones", finding), &to.place);
            continue;
        };
        if let Some((first, _)) = pairs.iter().find(|pair| pair.1 == Some(bone)) {
            let message =
                format!("`boneMap` gives the bone {} to {} already", quoted(&to.value), quoted(&first.value));
            let finding = Finding::error(Code::BadValue, message)
                .help("a bone follows one track; drop the other with `null`");
            report.add(finding, &to.place);
            continue;
        }
        pairs.push((from, Some(bone)));
    }
    pairs
}

/// Resolves the left side among `names`. Entries that name none of them are reported and left out.
pub fn find_motion_bones(named_pairs: &[NamedPair], names: &[&str], report: &mut Report) -> Vec<Pair> {
    let index = BoneNames::new(names.iter().copied());
    let mut pairs = Vec::new();
    for &(from, to) in named_pairs {
        if let Some(found) = index.find(&from.value).only() {
            pairs.push((found.into(), to));
            continue;
        }
        let message = format!("`boneMap` names {}, which the motion does not have", quoted(&from.value));
        let finding = Finding::warning(Code::UnknownBone, message)
            .help(format!("the motion's bones come first: {}", listed(names.iter().copied())))
            .correct(&from.value, || names.iter().copied());
        report.add(index.explain(&from.value, "bones of the motion", finding), &from.place);
    }
    pairs
}
