//! Checks a skeleton's hierarchy.

use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::body_map;
use crate::anim::{Clip, Skeleton, find_cycles};
use crate::base::diagnostic::{Code, Finding, Report, Speller, listed, quoted};
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::base::names::NameMatch;
use crate::document;
use crate::json::Located;
use crate::rigging::{BoneNames, Humanoid};

/// A skeleton and what compiling needs to know about it. The default has no bones.
#[derive(Default)]
pub struct Rig {
    pub skeleton: Arc<Skeleton>,
    pub names: BoneNames,
    humanoid: OnceLock<Option<Humanoid>>,
    pub written: Option<Arc<document::Skeleton>>,
}

impl Rig {
    pub fn new(written: Arc<document::Skeleton>, report: &mut Report) -> Self {
        let names = BoneNames::new(written.bones.iter().map(|bone| bone.name.value.as_str()));
        let parents = check_parents(TiSlice::from_ref(&written.bones), &names, report);
        let body_map = body_map::resolve(&written, &names, &parents, report);
        let bones = written
            .bones
            .iter()
            .zip(parents)
            .map(|(bone, parent)| (bone.name.value.clone(), parent, bone.rest, bone.tail));
        Self {
            skeleton: Skeleton::new(bones).with_body_map(body_map).into(),
            names,
            humanoid: OnceLock::new(),
            written: Some(written),
        }
    }

    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.skeleton.bones().iter().map(|bone| bone.name.as_str())
    }

    pub fn humanoid(&self) -> Option<&Humanoid> {
        self.humanoid.get_or_init(|| Humanoid::at_rest(&self.skeleton)).as_ref()
    }

    /// See [`Humanoid::facing_degrees`]. A hand-written rig without a map faces +Z, but other tools' may face any way.
    pub fn facing_degrees(&self, clip: Option<&Clip>) -> f64 {
        if !self.has_body_parts() {
            return 0.0;
        }
        self.humanoid().map_or(0.0, |humanoid| humanoid.facing_degrees(&self.skeleton, clip))
    }

    /// A name may be loose. If the rig [has body parts](Self::has_body_parts), it may be one, as `hand_l` is.
    pub fn bone(&self, name: &str) -> Option<BoneId> {
        match self.names.find(name).only() {
            None if self.has_body_parts() => self.humanoid()?.bones_for(&[name])[0],
            found => found,
        }
    }

    /// The bone's head, and its tail or else its first child's head, for a part that runs `along` it. A name that is no bone
    /// is reported when the part is bound.
    pub fn ends_of(&self, name: &Located<String>, report: &mut Report) -> Option<[DVec3; 2]> {
        let bones = self.skeleton.bones();
        if bones.is_empty() {
            let finding =
                Finding::warning(Code::UnknownBone, "is ignored, because the model has no bones here");
            report.add_for_field(finding.help("give it to an actor with a `skeleton`"), &name.place);
        }
        let bone = self.names.find(&name.value).only()?;
        let head = self.skeleton.head(bone);
        let children = bones
            .keys()
            .filter(|&child| bones[child].parent == Some(bone))
            .map(|child| self.skeleton.head(child));
        let end = bones[bone].tail.into_iter().chain(children).find(|&end| end != head);
        if end.is_none() {
            let message = format!("names {}, which has no length", quoted(&name.value));
            report.add_for_field(
                Finding::error(Code::BadValue, message).help("give the bone a `tail`"),
                &name.place,
            );
        }
        Some([head, end?])
    }

    /// Whether its bones answer to the names of body parts. Other rigs' names were the author's to choose.
    pub fn has_body_parts(&self) -> bool {
        self.is_imported() || !self.skeleton.body_map().is_empty()
    }

    pub fn is_imported(&self) -> bool {
        self.written.as_ref().is_some_and(|written| written.is_imported())
    }
}

/// Each bone's parent. Where that is unknown or would close a cycle, it is reported and the bone becomes a root.
fn check_parents(
    bones: &TiSlice<BoneId, document::Bone>,
    names: &BoneNames,
    report: &mut Report,
) -> TiVec<BoneId, Option<BoneId>> {
    let name_of = |bone: BoneId| bones[bone].name.value.as_str();
    let mut parents = TiVec::new();
    let mut speller = Speller::new(bones.keys().map(name_of));
    for (id, bone) in bones.iter_enumerated() {
        if let Some(BoneId(first)) = names.exact(name_of(id)).filter(|&first| first != id) {
            let message =
                format!("the bone name {} is taken already, by `bones[{first}]`", quoted(name_of(id)));
            report.add(
                Finding::error(Code::RepeatedBone, message).help("give each bone its own name"),
                &bone.name.place,
            );
        }
        let parent = bone.parent.as_ref().and_then(|parent| match names.find(&parent.value) {
            NameMatch::Loose(found) if found == id => None,
            found => found.only(),
        });
        if let (Some(written), None) = (&bone.parent, parent) {
            let message = format!(
                "the `parent` of {} is {}, which is not a bone",
                quoted(name_of(id)),
                quoted(&written.value)
            );

            let finding = Finding::error(Code::UnknownParent, message)
                .help("name another bone of this skeleton, or write `null` for a root")
                .suggest(speller.nearest(&written.value, Some(name_of(id))));
            report.add(names.explain(&written.value, "bones", finding), &written.place);
        }
        parents.push(parent);
    }
    for cycle in find_cycles(&parents) {
        let message = format!(
            "the parents of these bones run in a cycle: {}",
            listed(cycle.iter().map(|&bone| name_of(bone)))
        );
        let first = &bones[cycle[0]];
        let place = &first.parent.as_ref().unwrap_or(&first.name).place;
        report.add(
            Finding::error(Code::BoneCycle, message).help("make one of them a root with `\"parent\": null`"),
            place,
        );
        parents[cycle[0]] = None;
    }
    parents
}
