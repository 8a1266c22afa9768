//! Rigs an actor: moves its joints at rest, and adds and deletes its bones. Every point is in model space.

use glam::{DMat3, DVec3};

use super::address::Address;
use super::transaction::Transaction;
use super::value::NewValue;
use crate::anim::Bone;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::ids::BoneId;
use crate::base::math::mirrored;
use crate::base::sides::other_side;
use crate::import::UniqueNames;
use crate::json::patch::{Node, member_source};
use crate::json::{Type, writer};
use crate::rigging::BoneNames;
use crate::scene::{Object, SkeletonSource};

/// A new bone is this share of the model's radius from its parent, unless the parent's own length says how far.
const NEW_BONE_SHARE: f64 = 0.3;

/// Fits the built-in figure's bones to the model.
pub fn fit_automatically(transaction: &mut Transaction, actor: &Object) -> Result<()> {
    if matches!(actor.skeleton_source, SkeletonSource::Auto { .. }) && actor.provenance.has("skeleton") {
        return Ok(());
    }
    transaction.set(
        &Address::of_any(actor.provenance.place.as_ref())?,
        "skeleton",
        &NewValue::Text("auto".into()),
    )
}

pub fn move_head(transaction: &mut Transaction, actor: &Object, bone: BoneId, head: DVec3) -> Result<()> {
    let name = &actor.bones()[bone].name;
    if let SkeletonSource::Auto { place, facing } = &actor.skeleton_source {
        let unturned = DMat3::from_cols(DVec3::Y.cross(*facing), DVec3::Y, *facing) * head;
        return fix_joint(transaction, &Address::of(place)?, name, unturned);
    }
    let list = written_bones(transaction, actor)?;
    transaction.patch(&list, |patch, bones| {
        let (entry, is_twin) = entry_of(bones, name)?;
        if entry.field("head").is_none() {
            return Err(Error::failed(format!(
                "{} is placed by its `rest`, and has no `head` to move",
                quoted(name)
            )));
        }
        NewValue::Vector(if is_twin { mirrored(head) } else { head }).write(patch, entry, "head");
        Ok(())
    })
}

/// Adds a bone past the end of `parent`, or a root at the foot of the model. Gives the name that it gets.
pub fn add_bone(
    transaction: &mut Transaction,
    actor: &Object,
    parent: Option<BoneId>,
    wanted_name: &str,
) -> Result<String> {
    let mut names = UniqueNames::in_model();
    for bone in actor.bones() {
        names.reserve(&bone.name);
    }
    let name = names.claim(if wanted_name.trim().is_empty() { "bone" } else { wanted_name.trim() });
    let list = if actor.bones().is_empty() {
        new_skeleton(transaction, actor)?
    } else {
        written_bones(transaction, actor)?
    };
    transaction.push(&list, bone_source(actor, &name, parent, new_head(actor, parent), None))?;
    Ok(name)
}

/// Its children pass to its parent. A bone that is written with `mirror` goes together with its twin.
pub fn delete_bone(transaction: &mut Transaction, actor: &Object, bone: BoneId) -> Result<()> {
    let list = written_bones(transaction, actor)?;
    let name = &actor.bones()[bone].name;
    let bone_names = BoneNames::new(actor.bones().iter().map(|bone| bone.name.as_str()));
    let find = |name: Node| bone_names.find(&name.json.text()).only();
    let own_bone = |entry: Node| find(entry.field("name")?);
    transaction.patch(&list, |patch, bones| {
        let (entry, _) = entry_of(bones, name)?;
        let twin =
            entry.field("name").filter(|_| is_mirrored(entry)).and_then(|name| other_side(&name.json.text()));
        let deleted = [own_bone(entry), twin.and_then(|twin| bone_names.exact(&twin))];
        for child in bones.items() {
            let Some(parent) =
                child.field("parent").and_then(find).filter(|&parent| deleted.contains(&Some(parent)))
            else {
                continue;
            };
            if child.field("rest").is_some() {
                return Err(Error::failed(format!(
                    "the bones under {} are placed from it; delete those first",
                    quoted(name)
                )));
            }
            let heir = actor.skeleton.parent(parent).map(|heir| actor.bones()[heir].name.clone());
            heir.map_or(NewValue::Absent, NewValue::Text).write(patch, child, "parent");
        }
        patch.remove(bones, entry);
        Ok(())
    })
}

/// Writes the bones that were fitted, or that came with the model, into the scene. The skin is then bound by heat.
pub fn write_out(transaction: &mut Transaction, actor: &Object) -> Result<()> {
    if matches!(actor.skeleton_source, SkeletonSource::Written(_)) || actor.bones().is_empty() {
        return Ok(());
    }
    if matches!(actor.skeleton_source, SkeletonSource::Auto { facing, .. } if facing != DVec3::Z) {
        return Err(Error::failed(
            "this model was turned to face +Z; `rigreel rig` writes it out with its bones",
        ));
    }
    let list = new_skeleton(transaction, actor)?;
    let source = |(id, bone): (BoneId, &Bone)| {
        bone_source(actor, &bone.name, bone.parent, actor.skeleton.head(id), bone.tail)
    };
    let sources: Vec<_> = actor.bones().iter_enumerated().map(source).collect();
    transaction.patch(&list, |patch, bones| {
        patch.add_lines(bones, &sources);
        Ok(())
    })?;
    transaction.set(
        &Address::of_any(actor.provenance.place.as_ref())?,
        "bind",
        &NewValue::Text("heat".into()),
    )
}

/// Gives the address of its empty list of bones.
fn new_skeleton(transaction: &mut Transaction, actor: &Object) -> Result<Address> {
    let owner = Address::of_any(actor.provenance.place.as_ref())?;
    transaction.set(&owner, "skeleton", &NewValue::Source(r#"{"bones": []}"#.into()))?;
    Ok(transaction.field_or(&owner, "skeleton", "{}")?.child("bones"))
}

fn written_bones(transaction: &mut Transaction, actor: &Object) -> Result<Address> {
    let SkeletonSource::Written(place) = &actor.skeleton_source else {
        let name = quoted(&actor.name);
        return Err(Error::failed(format!(
            "the bones of {name} are not in the scene; choose Rig, Write Out the Bones first"
        )));
    };
    transaction.field_or(&Address::of(place)?, "bones", "[]")
}

/// The entry that gives the bone, and whether the bone is that entry's twin.
fn entry_of<'a>(bones: Node<'a>, name: &str) -> Result<(Node<'a>, bool)> {
    let called = |name: &str| {
        bones.items().into_iter().find(|entry| entry.field("name").is_some_and(|own| own.json.text() == name))
    };
    let original = || called(&other_side(name)?).filter(|&entry| is_mirrored(entry));
    let found = called(name).map(|entry| (entry, false)).or_else(|| Some((original()?, true)));
    found.ok_or_else(|| Error::failed(format!("{} is no longer in its skeleton", quoted(name))))
}

fn is_mirrored(entry: Node) -> bool {
    entry.field("mirror").is_some_and(|flag| flag.json.text() == "true")
}

/// Sets one entry of an auto skeleton's `joints`.
fn fix_joint(transaction: &mut Transaction, auto: &Address, name: &str, point: DVec3) -> Result<()> {
    transaction.patch(auto, |patch, node| {
        if node.json.kind() != Type::Object {
            patch.replace(node, r#"{"auto": true}"#.to_owned());
        }
        Ok(())
    })?;
    let joints = transaction.field_or(auto, "joints", "{}")?;
    transaction.patch(&joints, |patch, joints| {
        let value = NewValue::Vector(point);
        let source = value.source().unwrap_or_default();
        let names = BoneNames::new([name]);
        match joints.members().filter(|(key, _)| names.find(&key.text()).only().is_some()).last() {
            Some((_, old)) => value.replace(patch, old, source),
            None => patch.add_lines(joints, &[member_source(name, &source)]),
        }
        Ok(())
    })
}

fn new_head(actor: &Object, parent: Option<BoneId>) -> DVec3 {
    let bounds = actor.body.rest_bounds;
    let Some(parent) = parent else {
        return bounds.map_or(DVec3::ZERO, |bounds| bounds.centre().with_y(bounds.min.y));
    };
    let skeleton = &actor.skeleton;
    let head = skeleton.head(parent);
    let onward =
        skeleton.parent(parent).map(|above| head - skeleton.head(above)).filter(|step| step.length() > 1e-4);
    let upward = DVec3::Y * NEW_BONE_SHARE * bounds.map_or(1.0, |bounds| bounds.radius());
    actor.bones()[parent].tail.unwrap_or(head + onward.unwrap_or(upward))
}

fn bone_source(
    actor: &Object,
    name: &str,
    parent: Option<BoneId>,
    head: DVec3,
    tail: Option<DVec3>,
) -> String {
    let point = |point| NewValue::Vector(point).source();
    writer::one_line([
        ("name", Some(writer::text(name))),
        ("parent", parent.map(|parent| writer::text(&actor.bones()[parent].name))),
        ("head", point(head)),
        ("tail", tail.and_then(point)),
    ])
}
