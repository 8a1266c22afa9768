//! Resolves the names of actors, props and bones, for the passes that meet them.

use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::base::ids::{BoneId, ObjectId};
use crate::compile::build::skeleton::Rig;
use crate::compile::object_table::ObjectTable;
use crate::document::{self, PointOrMarker};
use crate::json::Located;
use crate::scene::Target;

/// A point, a marker, an object or a bone. `field` is the one that holds it, for messages.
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
    // An object's name may begin with `@` too.
    let names_an_object =
        || name.value.split('/').next().is_some_and(|owner| table.by_name.contains_key(owner));
    match PointOrMarker::parse(&name.value, &name.place) {
        Some(marker) if !names_an_object() => Some(Target::Point(table.markers.locate(&marker, report))),
        _ => find(name, field, table, report),
    }
}

/// An actor or prop, else `actor/bone`, else the first actor's bone of that name.
pub fn find(name: &Located<String>, field: &str, table: &ObjectTable, report: &mut Report) -> Option<Target> {
    let matches = matches(&name.value, table);
    let Some(&(owner, target)) = matches.first() else {
        // A skeleton or a set that could not be read may well have it.
        if table.sources.iter().all(|source| source.rig.is_some()) && !table.markers.is_incomplete {
            report.add(unknown_target(&name.value, field, table), &name.place);
        }
        return None;
    };
    if matches.len() > 1 {
        let owner = &table.objects[owner].name;
        let help = match target {
            Target::Bone { .. } if !name.value.contains('/') => {
                format!("write {} to choose", quoted(&format!("{owner}/{}", name.value)))
            }
            _ => "give each actor and prop its own `name`".to_owned(),
        };
        let message = format!(
            "{} fits {} actors or props; the first, {}, is used",
            quoted(&name.value),
            matches.len(),
            quoted(owner)
        );
        report.add(Finding::note(Code::AmbiguousLook, message).help(help), &name.place);
    }
    Some(target)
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
        let finding = Finding::error(Code::UnknownBone, message).help(help);
        report.add(finding.suggest(nearest(&name.value, rig.bone_names())), &name.place);
    }
    bone
}

/// All that the name fits in the first of the three ways that fits anything.
fn matches(name: &str, table: &ObjectTable) -> Vec<(ObjectId, Target)> {
    if let Some(objects) = table.by_name.get(name) {
        return objects.iter().map(|&object| (object, Target::Object(object))).collect();
    }
    let bone_of = |object: ObjectId, bone: &str| {
        Some((object, Target::Bone { object, bone: table.sources[object].rig.as_ref()?.bone(bone)? }))
    };
    let after_owner =
        |object| bone_of(object, name.strip_prefix(&table.objects[object].name)?.strip_prefix('/')?);
    let qualified: Vec<_> = table.ids().filter_map(after_owner).collect();
    if !qualified.is_empty() {
        return qualified;
    }
    table.ids().filter_map(|object| bone_of(object, name)).collect()
}

fn unknown_target(name: &str, field: &str, table: &ObjectTable) -> Finding {
    let object_names = || table.objects.iter().map(|object| object.name.as_str());
    let suggestion = match name.split_once('/') {
        None => {
            let bones = table.objects.iter().flat_map(|object| object.bones()).map(|bone| bone.name.as_str());
            nearest(name, object_names().chain(bones)).map(str::to_owned)
        }
        Some((owner, bone)) => nearest(owner, object_names()).and_then(|owner| {
            let bones = table.objects.iter().find(|object| object.name == owner)?.bones();
            Some(format!("{owner}/{}", nearest(bone, bones.iter().map(|bone| bone.name.as_str()))?))
        }),
    };
    let known = if table.objects.is_empty() { "none".to_owned() } else { listed(object_names()) };
    let message = format!("`{field}` is {}, which is not an actor, a prop or a bone", quoted(name));
    Finding::error(Code::UnknownLook, message)
        .help(format!("give a name or \"actor/bone\"; the actors and props are {known}"))
        .suggest(suggestion.as_deref())
}
