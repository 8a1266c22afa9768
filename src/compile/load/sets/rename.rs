//! Gives a set's props names that are not yet taken. Whatever in the set names a prop or its bone follows it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use by_address::ByAddress;

use crate::base::diagnostic::{Code, Finding, Report, listed};
use crate::base::names::NameIndex;
use crate::compile::build::skeleton::Rig;
use crate::compile::load::cache::FileCache;
use crate::document::{self, InlineOrFile, Visit};
use crate::import::UniqueNames;
use crate::json::Place;
use crate::scene::Role;

/// A name for each of the sets' `props`, in order, that no other actor or prop has.
pub fn unique_names<'a>(
    scene: &document::Scene,
    props: impl Iterator<Item = &'a document::Object>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Vec<String> {
    // Names that are written out are numbered among themselves first, so that a model's name never displaces one.
    let objects = scene.actors.iter().chain(&scene.props);
    let mut written = UniqueNames::in_scene(objects.filter_map(|object| object.name.clone()));
    let mut names = Vec::new();
    for (index, prop) in (scene.props.len()..).zip(props) {
        names.push(match &prop.name {
            Some(name) => written.claim(name),
            None => name_of(prop, Role::Prop, index, cache, report),
        });
    }

    // Of the objects that still share a name, the first keeps it.
    let mut used = HashSet::new();
    for (role, objects) in [(Role::Actor, &scene.actors), (Role::Prop, &scene.props)] {
        for (index, object) in objects.iter().enumerate() {
            used.insert(name_of(object, role, index, cache, report));
        }
    }
    let mut unused = UniqueNames::in_scene(used.iter().chain(&names).cloned());
    for name in &mut names {
        if !used.insert(name.clone()) {
            *name = unused.claim(name);
        }
    }
    names
}

/// There is one of the `new_names` for each prop, and `place` is where the scene names the set. The level's actors are
/// taken out of it.
pub fn run(
    level: &mut document::Scene,
    new_names: Vec<String>,
    place: &Place,
    cache: &mut FileCache,
    report: &mut Report,
) {
    let mut old_names = Vec::new();
    for (index, (prop, new_name)) in level.props.iter_mut().zip(&new_names).enumerate() {
        old_names.push(name_of(prop, Role::Prop, index, cache, report));
        prop.name = Some(new_name.clone());
    }
    let actors = mem::take(&mut level.actors);
    let mut renamer = Renamer {
        old_names: NameIndex::new(old_names.iter().map(String::as_str)),
        new_names,
        rigs: rigs(&level.props, cache, report),
        actor_names: NameIndex::new(actors.iter().filter_map(|actor| actor.name.as_deref())),
        named_actors: BTreeSet::new(),
    };
    level.walk(&mut renamer);
    if !renamer.named_actors.is_empty() {
        let names = listed(renamer.named_actors.iter().map(|&actor| renamer.actor_names.name(actor)));
        let message =
            format!("the set's actors are left out, so where it names {names}, that means the scene's");
        report.add(Finding::note(Code::LeftOut, message), place);
    }
}

/// The object's `name`, or else its model's, or else its role and number.
fn name_of(
    object: &document::Object,
    role: Role,
    index: usize,
    cache: &mut FileCache,
    report: &mut Report,
) -> String {
    let given = object.name.clone().or_else(|| cache.model(&object.model, report).1.found()?.name.clone());
    given.unwrap_or_else(|| format!("{}{}", role.name(), index + 1))
}

/// The bones of each prop whose model's file has any, by the prop's index.
fn rigs(props: &[document::Object], cache: &mut FileCache, report: &mut Report) -> BTreeMap<usize, Rc<Rig>> {
    let mut by_skeleton = HashMap::new();
    let mut rigs = BTreeMap::new();
    for (index, prop) in props.iter().enumerate() {
        if matches!(prop.model, InlineOrFile::File(_))
            && let Some(asset) = cache.asset_of(&prop.model, report)
            && let Some(skeleton) = &asset.skeleton
        {
            // What is wrong with a skeleton is reported when the prop is built.
            let build = || Rc::new(Rig::new(Arc::clone(skeleton), &mut Report::default()));
            let rig = by_skeleton.entry(ByAddress(Arc::clone(skeleton))).or_insert_with(build);
            rigs.insert(index, Rc::clone(rig));
        }
    }
    rigs
}

/// Each prop is known by its index in the set.
struct Renamer {
    old_names: NameIndex,
    new_names: Vec<String>,
    rigs: BTreeMap<usize, Rc<Rig>>,
    actor_names: NameIndex,
    /// The actors, which are left out, that something in the set names.
    named_actors: BTreeSet<usize>,
}

impl Renamer {
    /// Tries what the set alone would: a prop, `prop/bone`, a bone, and then a prop in another spelling. `None` leaves
    /// the name to the scene.
    fn new_name(&self, name: &str) -> Option<String> {
        if let Some(prop) = self.old_names.exact(name) {
            return Some(self.new_names[prop].clone());
        }
        let owned_bones = name
            .match_indices('/')
            .filter_map(|(at, _)| Some((self.old_names.find(&name[..at]).only()?, &name[at + 1..])));
        let mut bones = owned_bones.chain(self.rigs.keys().map(|&prop| (prop, name)));
        let has_bone =
            |prop: usize, bone: &str| self.rigs.get(&prop).is_some_and(|rig| rig.bone(bone).is_some());
        if let Some((prop, bone)) = bones.find(|&(prop, bone)| has_bone(prop, bone)) {
            return Some(format!("{}/{bone}", self.new_names[prop]));
        }
        Some(self.new_names[self.old_names.find(name).only()?].clone())
    }
}

impl Visit for Renamer {
    fn reference(&mut self, name: &mut String) {
        let owner = name.split('/').next().unwrap_or_default();
        if let Some(new_name) = self.new_name(name) {
            *name = new_name;
        } else if let Some(actor) = self.actor_names.find(owner).only() {
            self.named_actors.insert(actor);
        }
    }
}
