//! Skeletons, their bones, and the weights that bind vertices to those.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::field::*;
use super::scene::{FormatVersion, Label};
use super::{Asset, AutoSkeleton, Spring};
use crate::anim::Rest;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::base::math::{Transform, mirrored};
use crate::base::sides::other_side;
use crate::json::{Json, JsonFile, Located, Type, writer};

const IN_SKELETON: &str = "an actor's `skeleton`";

record! {
    /// A skeleton is an actor's bones, and how its vertices follow them.
    #[derive(Default)]
    pub struct Skeleton as "skeleton" {
        /// The bones, in any order. There may be one root or several.
        "bones" => bones: Bones; hint IN_SKELETON,
        /// For each vertex, up to four bones that move it, each with its weight. The default is the two nearest bones.
        "weights" => weights: Option<Located<Weights>>; hint IN_SKELETON,
        /// For each body part, such as `hips` or `leftUpperArm`, the name of its bone. Without it, a humanoid's parts are
        /// guessed from its bones' names and places.
        "humanoid" => humanoid: Option<Located<Table<PartBone>>>,
        /// The springs that an actor plays if it has `"springs": true`.
        "springs" => springs: Vec<Spring>,
        label: Group<Label>,
        format: Group<FormatVersion>,
        place: Option<Here>,
        /// If this is set, there are no bones yet: they are to be fitted to the actor's model.
        auto: Unwritten<Option<AutoSkeleton>>,
    }
}

impl Skeleton {
    /// Whether it came from another tool, at first or second hand.
    pub fn is_imported(&self) -> bool {
        self.bones.iter().any(|bone| matches!(bone.rest, Rest::Local(_)))
    }
}

/// The name of a body part's bone.
type PartBone = Located<String>;

impl TableEntry for PartBone {
    const EXAMPLE: &str = r#"{"hips": "pelvis", "leftUpperArm": "arm.L"}"#;
}

impl Readable for Skeleton {
    const KIND: Kind = Kind::Skeleton;

    fn read_file(file: &Arc<JsonFile>, report: &mut Report) -> Option<Self> {
        let mut reader = Reader { report };
        if reader.format_is_known(file.root()) { Self::read_either(&mut reader, file.root()) } else { None }
    }

    fn in_asset(asset: &Asset) -> Option<Arc<Self>> {
        asset.skeleton.clone()
    }
}

record! {
    /// A bone is one joint of a skeleton.
    pub struct BoneFields as "bone" {
        /// The name by which tracks, weights and parts refer to the bone.
        "name" => name: Required<Option<Located<String>>>,
        /// The name of the bone that carries this one. A root has none.
        "parent" => parent: Nullable<Located<Name>> = None,
        /// The point that the bone turns about, in model space. It is required unless the bone has a `rest`.
        "head" => head: Option<DVec3>,
        /// The bone's far end, in model space. Automatic weights use it.
        "tail" => tail: Option<DVec3>,
        /// An imported bone's transform relative to its parent, in place of a `head`.
        "rest" => rest: Option<Transform>,
        /// Adds the bone's twin across X, with left and right swapped in its name and its parent's. The default is
        /// `false`.
        "mirror" => mirror: Option<PlaceIfTrue>,
    }
}

record! {
    /// A bone's rest transform places it relative to its parent when no motion plays.
    impl Transform as "rest" {
        /// The bone's position in its parent's space.
        "pos" => translation: AlwaysWritten<DVec3> = DVec3::ZERO,
        /// The bone's rotation, as a quaternion that is not all zeros.
        "quat" => rotation: DQuat = DQuat::IDENTITY,
        /// The bone's scale.
        "scale" => scale: Scale = DVec3::ONE,
    }
}

pub struct Bone {
    pub name: Located<String>,
    pub parent: Option<Located<String>>,
    pub rest: Rest,
    /// In model space.
    pub tail: Option<DVec3>,
}

/// A list of bones, in which each twin follows its original.
pub struct Bones;

impl Value for Bones {
    type Output = Vec<Bone>;

    fn shape() -> Shape {
        BoneFields::shape().list_of(0..=limits::BONES)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<Bone>> {
        let written = reader.list(json)?.count();
        let mut bones = Vec::new();
        if written <= limits::BONES {
            for item in json.items() {
                add_bone(reader, item, &mut bones);
            }
        }
        let count = bones.len().max(written);
        if count > limits::BONES {
            let message = format!("has {count} bones, over the limit of {} for one actor", limits::BONES);
            reader.report.add_for_field(Finding::error(Code::Limit, message), &json);
            return None;
        }
        Some(bones)
    }

    fn write(bones: &Vec<Bone>) -> Option<String> {
        writer::or_empty(writer::list(bones.iter().filter_map(write_bone)))
    }
}

/// Appends the bone, and then any twin.
fn add_bone(reader: &mut Reader, json: Json, bones: &mut Vec<Bone>) {
    let Some(mut members) = reader.members(json, BoneFields::form()) else { return };
    let has_rest = members.has("rest");
    if has_rest && let Some(head) = members.remove("head") {
        let finding = Finding::error(Code::BadValue, "cannot go with `rest`, which places the bone too");
        reader.report.add_for_field(finding.help("keep one of the two"), &head);
    }
    let Some(fields) = reader.record::<BoneFields>(&members) else { return };
    let rest = if has_rest {
        Rest::Local(fields.rest.unwrap_or(Transform::IDENTITY))
    } else {
        reader.require(&members, "head");
        Rest::Head(fields.head.unwrap_or_default())
    };
    let Some(name) = fields.name else { return };
    let bone = Bone { name, parent: fields.parent, rest, tail: fields.tail };
    let Some(asked_at) = fields.mirror else { return bones.push(bone) };
    if let Some(twin) = twin(&bone) {
        bones.extend([bone, twin]);
    } else {
        let finding = Finding::error(Code::BadValue, "needs a bone with a `head`, and a side in its name");
        reader.report.add_for_field(finding.help("name it like `arm_l`, `arm.L` or `LeftArm`"), &asked_at);
        bones.push(bone);
    }
}

fn twin(bone: &Bone) -> Option<Bone> {
    let Rest::Head(head) = bone.rest else { return None };
    Some(Bone {
        name: bone.name.place.of(other_side(&bone.name.value)?),
        parent: bone.parent.as_ref().map(|parent| parent.place.of(mirrored_name(&parent.value))),
        rest: Rest::Head(mirrored(head)),
        tail: bone.tail.map(mirrored),
    })
}

/// With left and right swapped. A name without a side stays as it is.
pub fn mirrored_name(name: &str) -> String {
    other_side(name).unwrap_or_else(|| name.to_owned())
}

fn write_bone(bone: &Bone) -> Option<String> {
    let (head, rest) = match bone.rest {
        Rest::Head(head) => (Some(head), None),
        Rest::Local(rest) => (None, Some(rest)),
    };
    let name = Some(bone.name.clone());
    BoneFields::write(&BoneFields {
        name,
        parent: bone.parent.clone(),
        head,
        tail: bone.tail,
        rest,
        mirror: None,
    })
}

/// The bones that move each vertex.
#[derive(Default)]
pub struct Weights {
    /// Each distinct bone name, where it first appears.
    pub names: Vec<Located<String>>,
    /// Pairs of an index into `names` and a weight above zero, one vertex after another.
    pub pairs: Vec<(usize, f64)>,
    /// Where each vertex's pairs end.
    pub ends: Vec<usize>,
}

/// An empty list counts as left out.
impl Value for Weights {
    type Output = Self;

    fn shape() -> Shape {
        let pair = Shape::Tuple(vec![Shape::Text, BoneWeight::shape()]).titled("[bone, weight]");
        BoneWeight::shape().table().titled("{bone: weight}").or(pair.list()).or(Shape::Null).list()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let mut builder = WeightsBuilder::default();
        for vertex in reader.list(json)? {
            builder.add_vertex(reader, vertex);
        }
        (!builder.weights.ends.is_empty()).then_some(builder.weights)
    }

    fn write(weights: &Self) -> Option<String> {
        let starts = [0].into_iter().chain(weights.ends.iter().copied());
        let entry = |(name, weight): &(usize, f64)| (weights.names[*name].value.as_str(), f64::write(weight));
        writer::list(
            starts
                .zip(&weights.ends)
                .map(|(start, &end)| writer::one_line(weights.pairs[start..end].iter().map(entry))),
        )
    }
}

#[derive(Default)]
struct WeightsBuilder<'a> {
    weights: Weights,
    indices: HashMap<Cow<'a, str>, usize>,
}

impl<'a> WeightsBuilder<'a> {
    fn add_vertex(&mut self, reader: &mut Reader, vertex: Json<'a>) {
        const WANTED: &str = r#"`[["bone", 0.7], ["other", 0.3]]` or `{"bone": 0.7, "other": 0.3}`"#;
        match vertex.kind() {
            Type::Null => {}
            Type::Object => {
                for (bone, weight) in reader.named(vertex) {
                    self.add_pair(reader, bone, weight);
                }
            }
            Type::Array if vertex.items().all(|pair| pair.kind() == Type::Array) => {
                for pair in vertex.items() {
                    if let Some([bone, weight]) = reader.tuple(pair, r#"`["bone", weight]`"#) {
                        self.add_pair(reader, bone, weight);
                    }
                }
            }
            _ => {
                reader.refuse::<()>(vertex, Code::WrongType, WANTED);
            }
        }
        self.weights.ends.push(self.weights.pairs.len());
    }

    fn add_pair(&mut self, reader: &mut Reader, bone: Json<'a>, weight: Json) {
        let weight = BoneWeight::read(reader, weight);
        if let Some(index) = self.index_of(reader, bone)
            && let Some(weight) = weight
            && weight > 0.0
        {
            self.weights.pairs.push((index, weight));
        }
    }

    /// The bone's index in `names`, to which it is added if it is new.
    fn index_of(&mut self, reader: &mut Reader, bone: Json<'a>) -> Option<usize> {
        let name = bone.text();
        let names = &mut self.weights.names;
        // Neighbouring vertices mostly share their bones.
        let mut recent = self.weights.pairs.iter().rev().take(4).map(|pair| pair.0);
        if let Some(index) =
            recent.find(|&index| names[index].value == name).or_else(|| self.indices.get(&name).copied())
        {
            return Some(index);
        }
        names.push(Located::<String>::read(reader, bone)?);
        self.indices.insert(name, names.len() - 1);
        Some(names.len() - 1)
    }
}
