//! Resolves the names of actors, props and bones, for the passes that meet them.

use std::sync::PoisonError;

use crate::base::diagnostic::{Code, Finding, Report, certain_name, listed, nearest, quoted};
use crate::base::ids::{BoneId, ObjectId};
use crate::base::names::NameMatch;
use crate::compile::build::skeleton::Rig;
use crate::compile::object_table::{FoundTarget, ObjectTable};
use crate::document::{self, PointOrMarker, split_offset};
use crate::json::{Located, same_word};
use crate::scene::Target;

/// In `actor/bone`, the actor's name has at most this many parts between slashes, since each split costs a look-up.
const MAX_OWNER_PARTS: usize = 32;

/// A point; or a marker, an object or a bone, which may have an offset. `field` is the one that holds it, for messages.
pub fn resolve(
    target: &document::Target,
    field: &str,
    table: &ObjectTable,
    report: &mut Report,
) -> Option<Target> {
    let name = match target {
        document::Target::Point(point) => return Some(Target::Point(*point)),
        document::Target::Name(name) => name,
    };
    // An object's name may begin with `@` too, or end like an offset.
    let shifted = if table.by_name.contains_key(&name.value) { None } else { split_offset(&name.value) };
    let bare = shifted.map_or(name.value.as_str(), |(bare, _)| bare);
    let names_an_object = || bare.split('/').next().is_some_and(|owner| table.by_name.contains_key(owner));
    if let Some(marker) = PointOrMarker::parse(&name.value, &name.place)
        && !names_an_object()
    {
        return Some(Target::Point(table.markers.locate(&marker, report)));
    }
    if let Some(marker) = marker_named(bare, table)
        && matches(bare, table).is_empty()
    {
        let meant = format!("@{marker}{}", name.value.strip_prefix(bare).unwrap_or(""));
        let message =
            format!("`{field}` is {}, but a marker's name is written with `@`", quoted(&name.value));
        report.add(
            Finding::error(Code::UnknownLook, message).suggest(Some(&meant)).fix(&name.value, Some(&meant)),
            &name.place,
        );
        return None;
    }
    let target = find(&name.place.of(bare.to_owned()), field, table, report)?;
    let Some((_, offset)) = shifted else { return Some(target) };
    Some(Target::Offset { object: target.object()?, bone: target.bone(), offset })
}

/// The name or the kind of a marker, as that marker spells it.
fn marker_named<'a>(name: &str, table: &'a ObjectTable) -> Option<&'a str> {
    let mut words = table.markers.all.iter().flat_map(|marker| [marker.name.as_str(), marker.kind.as_str()]);
    words.find(|word| !word.is_empty() && same_word(name, word))
}

/// An actor or prop, else `actor/bone`, else the first actor's bone of that name.
pub fn find(name: &Located<String>, field: &str, table: &ObjectTable, report: &mut Report) -> Option<Target> {
    let mut found = table.found_targets.lock().unwrap_or_else(PoisonError::into_inner);
    let (target, finding) = found
        .entry((name.value.clone(), field.to_owned()))
        .or_insert_with(|| search(&name.value, field, table));
    if let Some(finding) = finding {
        report.add(finding.clone(), &name.place);
    }
    *target
}

fn search(name: &str, field: &str, table: &ObjectTable) -> FoundTarget {
    let matches = matches(name, table);
    let Some(&(owner, target)) = matches.first() else {
        // A skeleton or a set that could not be read may well have it.
        let is_certain =
            table.sources.iter().all(|source| source.rig.is_some()) && !table.markers.is_incomplete;
        return (None, is_certain.then(|| explain(name, table, unknown_target(name, field, table))));
    };
    if matches.len() == 1 {
        return (Some(target), None);
    }
    let owner = &table.objects[owner].name;
    let help = match target {
        Target::Bone { .. } if !name.contains('/') => {
            format!("write {} to choose", quoted(&format!("{owner}/{name}")))
        }
        _ => "give each actor and prop its own `name`".to_owned(),
    };
    let message = format!(
        "{} fits {} actors or props; the first, {}, is used",
        quoted(name),
        matches.len(),
        quoted(owner)
    );
    (Some(target), Some(Finding::note(Code::AmbiguousLook, message).help(help)))
}

/// One of this actor's own bones.
pub fn find_bone(name: &Located<String>, rig: &Rig, actor: &str, report: &mut Report) -> Option<BoneId> {
    let bone = rig.bone(&name.value);
    if bone.is_none() {
        let message = format!("{} is not a bone of {}", quoted(&name.value), quoted(actor));
        let help = if rig.skeleton.bones().is_empty() {
            "it has no `skeleton`".to_owned()
        } else {
            format!("its bones are {}", listed(rig.bone_names()))
        };
        let finding =
            Finding::error(Code::UnknownBone, message).help(help).correct(&name.value, || rig.bone_names());
        report.add(rig.names.explain(&name.value, "bones", finding), &name.place);
    }
    bone
}

/// All that the name fits, in the first way that fits anything.
fn matches(name: &str, table: &ObjectTable) -> Vec<(ObjectId, Target)> {
    let whole =
        |objects: &[ObjectId]| objects.iter().map(|&object| (object, Target::Object(object))).collect();
    if let Some(objects) = table.by_name.get(name) {
        return whole(objects);
    }
    let rig_of = |object: ObjectId| table.sources[object].rig.as_ref();
    let bone_of = |object: ObjectId, bone: &str| {
        Some((object, Target::Bone { object, bone: rig_of(object)?.bone(bone)? }))
    };
    let qualified: Vec<_> =
        owners(name, table).into_iter().filter_map(|(object, bone)| bone_of(object, bone)).collect();
    if !qualified.is_empty() {
        return qualified;
    }
    // An imported rig's names were not the author's to choose, so a loose one is as good as exact there.
    let (close, loose): (Vec<_>, Vec<_>) =
        table.ids().filter_map(|object| bone_of(object, name)).partition(|&(object, _)| {
            rig_of(object).is_some_and(|rig| rig.is_imported() || rig.names.exact(name).is_some())
        });
    if !close.is_empty() {
        return close;
    }
    match table.names().find(name) {
        NameMatch::None => loose,
        _ => whole(objects_named(name, table)),
    }
}

/// The objects that share the one name that `name` fits.
fn objects_named<'a>(name: &str, table: &'a ObjectTable) -> &'a [ObjectId] {
    match table.names().find(name).only() {
        Some(first) => table.by_name[&table.objects[first].name].as_slice(),
        None => &[],
    }
}

/// Each way to read `name` as `actor/bone`, in the order of the objects. Either part may hold a `/` too.
fn owners<'a>(name: &'a str, table: &ObjectTable) -> Vec<(ObjectId, &'a str)> {
    let mut owners = Vec::new();
    for (at, _) in name.match_indices('/').take(MAX_OWNER_PARTS) {
        owners.extend(objects_named(&name[..at], table).iter().map(|&object| (object, &name[at + 1..])));
    }
    owners.sort_by_key(|&(object, _)| object);
    owners
}

/// `unknown`, unless the name or a part of it found nothing because it fits several things.
fn explain(name: &str, table: &ObjectTable, mut unknown: Finding) -> Finding {
    for (object, bone) in table.ids().map(|object| (object, name)).chain(owners(name, table)) {
        if let Some(rig) = &table.sources[object].rig {
            unknown = rig.names.explain(bone, "bones", unknown);
        }
    }
    if let Some((owner, _)) = name.split_once('/') {
        unknown = table.names().explain(owner, "actors or props", unknown);
    }
    table.names().explain(name, "actors or props", unknown)
}

fn unknown_target(name: &str, field: &str, table: &ObjectTable) -> Finding {
    let object_names =
        || table.objects.iter().filter(|object| object.copy_of.is_none()).map(|object| object.name.as_str());
    let meant = |choose: for<'a> fn(&str, Vec<&'a str>) -> Option<&'a str>| match name.split_once('/') {
        None => {
            let bones = table.objects.iter().flat_map(|object| object.bones()).map(|bone| bone.name.as_str());
            choose(name, object_names().chain(bones).collect()).map(str::to_owned)
        }
        Some((owner, bone)) => choose(owner, object_names().collect()).and_then(|owner| {
            let bones = table.objects.iter().find(|object| object.name == owner)?.bones();
            Some(format!("{owner}/{}", choose(bone, bones.iter().map(|bone| bone.name.as_str()).collect())?))
        }),
    };
    let suggestion = meant(|name, known| nearest(name, known));
    let certain = meant(|name, known| {
        known.iter().copied().find(|&known| known == name).or_else(|| certain_name(name, known))
    });
    let known = if table.objects.is_empty() { "none".to_owned() } else { listed(object_names()) };
    let message = format!("`{field}` is {}, which is not an actor, a prop or a bone", quoted(name));
    let help = match split_offset(name) {
        Some(_) => format!("`{field}` takes no offset"),
        None if name.contains(['+', '[']) => {
            "an offset is written like \"ada/head + [0, 0.1, 0]\"".to_owned()
        }
        None => format!("give a name or \"actor/bone\"; the actors and props are {known}"),
    };
    Finding::error(Code::UnknownLook, message)
        .help(help)
        .suggest(suggestion.as_deref())
        .fix(name, certain.as_deref())
}
