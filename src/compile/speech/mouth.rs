//! Finds what moves when an actor speaks, from its `mouth` or else from its morphs and bones.

use glam::DVec3;

use super::morph_names::{self, MouthMorph};
use crate::anim::BodyPart;
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::ids::BoneId;
use crate::base::names::NameIndex;
use crate::compile::build::mesh::find_mesh;
use crate::compile::build::skeleton::Rig;
use crate::compile::link::targets;
use crate::document;
use crate::json::Located;
use crate::scene::{Body, Object};

/// How far a jaw without `rot` opens, in degrees.
const JAW_DEGREES: f64 = 18.0;
/// A nod's degrees: the head's bow, its tilt to one side, and the bow of the bone under it. An `aim` of the head undoes
/// only the first.
const NOD_BOW: f64 = 4.0;
const NOD_TILT: f64 = 2.5;
const NOD_LEAN: f64 = 2.0;

pub enum Mouth {
    /// `open` is the bone's `rot` when it is fully open.
    Jaw {
        bone: String,
        open: DVec3,
    },
    Morphs(Vec<MouthMorph>),
    /// `cells` run from closed to open, and there is at least one.
    Flipbook {
        mesh: String,
        grid: [u32; 2],
        cells: Vec<u32>,
    },
    /// For a model that has no mouth.
    Nod(Vec<NoddingBone>),
}

/// Both are values of `rot`. The tilt goes to each side in turn.
pub struct NoddingBone {
    pub name: String,
    pub bow: DVec3,
    pub tilt: DVec3,
}

/// `None` if the report says why.
pub fn as_written(
    written: &document::Mouth,
    actor: &Object,
    rig: &Rig,
    report: &mut Report,
) -> Option<Mouth> {
    if let Some(name) = &written.bone {
        return Some(jaw(targets::find_bone(name, rig, &actor.name, report)?, written.rot, rig));
    }
    if let Some(name) = &written.morph {
        return Some(Mouth::Morphs(vec![MouthMorph::opening(find_morph(name, actor, report)?)]));
    }
    flipbook(written, actor, report)
}

/// `None` if it has neither a mouth nor a bone to nod with.
pub fn recognised(body: &Body, rig: &Rig) -> Option<Mouth> {
    let morphs = morph_names::mouth(body);
    if !morphs.is_empty() {
        return Some(Mouth::Morphs(morphs));
    }
    match rig.skeleton.body_map().get(&BodyPart::Jaw).copied().or_else(|| bone_called("jaw", rig)) {
        Some(bone) => Some(jaw(bone, None, rig)),
        None => nod(rig),
    }
}

/// The highest bone that has this word in its name, as `CC_Base_JawRoot` has `jaw`.
fn bone_called(word: &str, rig: &Rig) -> Option<BoneId> {
    let bones = rig.skeleton.bones();
    let is_called = |&bone: &BoneId| {
        let words = morph_names::words(&bones[bone].name);
        let has = |wanted: &str| words.iter().any(|word| word.trim_end_matches(char::is_numeric) == wanted);
        has(word) && !has("upper")
    };
    let called = || bones.keys().filter(is_called).min_by_key(|&bone| rig.skeleton.ancestors(bone).count());
    rig.names.find(word).only().or_else(called)
}

/// The model's left and its front, which another tool's model may have along any axes.
fn axes(rig: &Rig) -> [DVec3; 2] {
    let orientation = rig.humanoid().filter(|_| rig.has_body_parts()).map(|humanoid| humanoid.orientation());
    [DVec3::X, DVec3::Z].map(|axis| orientation.map_or(axis, |orientation| orientation * axis))
}

fn jaw(bone: BoneId, rot: Option<DVec3>, rig: &Rig) -> Mouth {
    let [left, _] = axes(rig);
    Mouth::Jaw { bone: rig.skeleton.bones()[bone].name.clone(), open: rot.unwrap_or(JAW_DEGREES * left) }
}

fn nod(rig: &Rig) -> Option<Mouth> {
    let bones = rig.skeleton.bones();
    let (head, under) = match rig.humanoid() {
        Some(humanoid) => (humanoid.head, humanoid.neck.first().or(humanoid.spine.last()).copied()),
        None => match bone_called("head", rig) {
            Some(head) => (Some(head), None),
            None => (None, bones.keys().find(|&bone| bones[bone].parent.is_none())),
        },
    };
    let [left, front] = axes(rig);
    let nodding = |bone: Option<BoneId>, bow: f64, tilt: f64| {
        Some(NoddingBone { name: bones[bone?].name.clone(), bow: bow * left, tilt: tilt * front })
    };
    let all =
        Vec::from_iter(nodding(head, NOD_BOW, NOD_TILT).into_iter().chain(nodding(under, NOD_LEAN, 0.0)));
    (!all.is_empty()).then_some(Mouth::Nod(all))
}

/// A name by which a motion can drive the morph.
fn find_morph(name: &Located<String>, actor: &Object, report: &mut Report) -> Option<String> {
    let known = || actor.body.morphs.iter().map(|(name, _)| name.as_str());
    let aliases = actor.body.morph_aliases.iter().map(|(alias, _)| alias.as_str());
    let short_names = known().filter_map(|name| Some(name.rsplit_once('/')?.1));
    let index: NameIndex = NameIndex::new(known().chain(aliases).chain(short_names));
    if let Some(found) = index.find(&name.value).only() {
        return Some(index.name(found).to_owned());
    }
    let help = if actor.body.morphs.is_empty() {
        "it has no morphs".to_owned()
    } else {
        format!("its morphs are {}", listed(known()))
    };
    let message = format!("the model of {} has no morph {}", quoted(&actor.name), quoted(&name.value));
    let unknown = Finding::error(Code::UnknownMorph, message).help(help).correct(&name.value, known);
    report.add(index.explain(&name.value, "morphs", unknown), &name.place);
    None
}

fn flipbook(written: &document::Mouth, actor: &Object, report: &mut Report) -> Option<Mouth> {
    let mesh = find_mesh(written.mesh.as_ref()?, &actor.body, report)?;
    let mut flipbooks = actor.body.submeshes.iter().zip(&actor.flipbooks);
    let own_grid = flipbooks.find_map(|(submesh, flipbook)| {
        Some(flipbook.as_ref().filter(|_| submesh.name.as_deref() == Some(mesh))?.grid)
    });
    let last_cell = written.cells.as_ref().and_then(|cells| cells.value.iter().copied().max());
    let Some(grid) = written.grid.or(own_grid).or(last_cell.map(|last| [last + 1, 1])) else {
        let finding = Finding::error(Code::MissingField, "has no `frames`, and its mesh has no `flipbook`");
        report.add_for_field(finding.help("give the number of mouths across the texture"), &written.place);
        return None;
    };
    let count = grid[0] * grid[1];
    if let Some(cells) = written.cells.as_ref().filter(|_| last_cell >= Some(count)) {
        let message = format!("goes past the last cell of the flipbook, which is {}", count - 1);
        report.add_for_field(
            Finding::error(Code::BadValue, message).help("cells are numbered from 0"),
            &cells.place,
        );
        return None;
    }
    let cells = written.cells.as_ref().map_or_else(|| (0..count).collect(), |cells| cells.value.clone());
    Some(Mouth::Flipbook { mesh: mesh.to_owned(), grid, cells })
}
