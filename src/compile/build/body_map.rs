//! Checks a skeleton's `humanoid` field, and turns its names into parts and bones.

use crate::anim::{BodyMap, BodyPart};
use crate::base::diagnostic::{Code, Finding, Report, Speller, listed, listed_in_full, nearest, quoted};
use crate::base::ids::{BoneId, TiSlice};
use crate::document;
use crate::json::{Located, Place};
use crate::rigging::{
    BoneNames, NEEDED_PARTS, body_part_like, body_part_named, carrier_bone, misplaced_part,
};

/// Empty if the skeleton has no map, or if the report says what is wrong with it.
pub fn resolve(
    skeleton: &document::Skeleton,
    names: &BoneNames,
    parents: &TiSlice<BoneId, Option<BoneId>>,
    report: &mut Report,
) -> BodyMap {
    let Some(written) = &skeleton.humanoid else { return BodyMap::new() };
    let bone_names = || skeleton.bones.iter().map(|bone| bone.name.value.as_str());
    let mut speller = Speller::new(bone_names());
    let mut map = BodyMap::new();
    let mut is_whole = true;
    for (key, name) in &written.value {
        let part = find_part(key, report);
        let bone = names.find(&name.value).only();
        if bone.is_none() {
            let finding = Finding::error(
                Code::UnknownBone,
                format!("the skeleton has no bone {}", quoted(&name.value)),
            )
            .help(format!("its bones are {}", listed(bone_names())))
            .suggest(speller.nearest(&name.value, None));
            report.add(names.explain(&name.value, "bones", finding), &name.place);
        }
        let (Some(part), Some(bone)) = (part, bone) else {
            is_whole = false;
            continue;
        };
        if map.insert(part, bone).is_some() {
            let message = format!("{} is given twice, and only this last one is used", quoted(&part.name()));
            report.add(Finding::warning(Code::RepeatedKey, message).help("remove one"), &key.place);
        }
    }
    if !is_whole || !has_needed_parts(&map, &written.place, report) {
        return BodyMap::new();
    }
    if let Some((part, message)) = misplaced_part(&map, parents) {
        let entry = written.value.iter().find(|(key, _)| body_part_named(&key.value) == Some(part));
        let help = "give each part its own bone, in order from the hips outward, and check left and right";
        report.add(
            Finding::error(Code::BadValue, message).help(help),
            &entry.map(|(_, name)| name.place.clone()),
        );
        return BodyMap::new();
    }
    note_unmapped_parts(&map, parents, &written.place, report);
    map
}

fn find_part(key: &Located<String>, report: &mut Report) -> Option<BodyPart> {
    let part = body_part_named(&key.value);
    if part.is_none() {
        let known: Vec<_> = BodyPart::all().map(BodyPart::name).collect();
        let alike = body_part_like(&key.value).map(BodyPart::name);
        let meant = alike.as_deref().or_else(|| nearest(&key.value, known.iter().map(String::as_str)));
        let main_parts = part_list(BodyPart::all().filter(|part| part.is_main()));
        let finding = Finding::error(Code::BadValue, format!("{} is not a body part", quoted(&key.value)))
            .help(format!("each key is a part, and its value is a bone; the main parts are {main_parts}"));
        report.add(finding.suggest(meant), &key.place);
    }
    part
}

fn has_needed_parts(map: &BodyMap, place: &Place, report: &mut Report) -> bool {
    let missing: Vec<_> = NEEDED_PARTS.into_iter().filter(|part| !map.contains_key(part)).collect();
    if !missing.is_empty() {
        let finding =
            Finding::error(Code::MissingField, format!("has no {}", part_list(missing.iter().copied())));
        report.add_for_field(
            finding.help("a map replaces guessing, so give every part that has a bone"),
            place,
        );
    }
    missing.is_empty()
}

/// A figure may lack a part, so one is missed only if a spare bone hangs where it would.
fn note_unmapped_parts(
    map: &BodyMap,
    parents: &TiSlice<BoneId, Option<BoneId>>,
    place: &Place,
    report: &mut Report,
) {
    let is_spare = |bone: BoneId| map.values().all(|&mapped| mapped != bone);
    let has_spare_bone = |part: BodyPart| {
        let carrier = carrier_bone(map, part);
        parents.iter_enumerated().any(|(bone, &parent)| parent == carrier && is_spare(bone))
    };
    let missed: Vec<_> = BodyPart::all()
        .filter(|&part| part.is_main() && !map.contains_key(&part) && has_spare_bone(part))
        .collect();
    if !missed.is_empty() {
        let message =
            format!("has no {}, so no motion is retargeted to those parts", part_list(missed.into_iter()));
        report.add_for_field(Finding::note(Code::LeftOut, message).help("add those that have a bone"), place);
    }
}

fn part_list(parts: impl Iterator<Item = BodyPart>) -> String {
    let names: Vec<_> = parts.map(BodyPart::name).collect();
    listed_in_full(names.iter().map(String::as_str))
}
