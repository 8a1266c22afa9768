//! Reads skeletons and weights.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use super::{Asset, Bone, Kind, Readable, Skeleton, Weights};
use crate::anim::Rest;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::math::{Transform, mirrored};
use crate::json::{Json, Located, Type};
use crate::rigging::other_side;

const VERTEX_WEIGHTS: Shape = Either(&[Table(&NotNegative), List(&Tuple(&[Text, NotNegative])), Null]);
pub(super) const SKELETON: Shape = Either(&[Form("skeleton", &FIELDS), Text]);

#[rustfmt::skip]
const FIELDS: [Field; 4] = [
    required("bones", List(&Form("bone", &BONE)), "In any order, with one root or several."),
    field("weights", List(&VERTEX_WEIGHTS), "For each vertex, up to four bones and their weights. Default the two nearest bones."),
    LABEL,
    FORMAT,
];

impl Readable for Skeleton {
    const KIND: Kind = Kind::Skeleton;

    fn in_asset(asset: &Asset) -> Option<Arc<Self>> {
        asset.skeleton.clone()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [bones, weights, _, _] = reader.fields(json, &FIELDS)?;
        let weights = weights
            .and_then(|json| Some(Located { value: read_weights(reader, json)?, place: json.place() }));
        let list = reader.required(json, "bones", bones)?;
        let written = reader.list(list)?.count();
        let within = list.items().filter(|_| written <= limits::BONES);
        let bones: Vec<_> = within.filter_map(|json| read_bone(reader, json)).flatten().collect();
        let count = bones.len().max(written);
        if count > limits::BONES {
            let message = format!("has {count} bones, over the limit of {} for one actor", limits::BONES);
            reader.report.add_about(Finding::error(Code::Limit, message), &list);
            return None;
        }
        Some(Self { bones, weights: weights.filter(|weights| !weights.value.ends.is_empty()) })
    }
}

#[rustfmt::skip]
const BONE: [Field; 6] = [
    required("name", Text, "Tracks, weights and parts use it."),
    field("parent", Either(&[Text, Null]), "The bone that carries it. A root has none."),
    field("head", VECTOR, "The point that it turns about, in model space. Needed unless it has `rest`."),
    field("tail", VECTOR, "Its far end, in model space, for automatic weights."),
    field("rest", Form("rest", &REST), "An imported bone's transform relative to its parent, in place of `head`."),
    field("mirror", Flag, "Adds its twin across X, with left and right swapped in its name and its parent's."),
];

/// The bone, and then any twin.
fn read_bone(reader: &mut Reader, json: Json) -> Option<Vec<Bone>> {
    let [name, parent, head, tail, rest, mirror] = reader.fields(json, &BONE)?;
    let name = reader.required(json, "name", name).and_then(|json| reader.text(json));
    let parent = parent.and_then(|json| reader.text(json)).filter(|parent| !parent.value.is_empty());
    let rest = match rest {
        Some(rest) => {
            if let Some(head) = head {
                let finding =
                    Finding::error(Code::BadValue, "cannot go with `rest`, which places the bone too");
                reader.report.add_about(finding.help("keep one of the two"), &head);
            }
            Rest::Local(read_rest(reader, rest).unwrap_or(Transform::IDENTITY))
        }
        None => Rest::Head(
            reader.required(json, "head", head).and_then(|json| reader.vector(json)).unwrap_or_default(),
        ),
    };
    let tail = tail.and_then(|json| reader.vector(json));
    let bone = Bone { name: name?, parent, rest, tail };
    let twin = mirror.filter(|_| reader.is_on(mirror)).and_then(|json| twin(reader, &bone, json));
    Some([bone].into_iter().chain(twin).collect())
}

fn twin(reader: &mut Reader, bone: &Bone, asked: Json) -> Option<Bone> {
    let (Rest::Head(head), Some(name)) = (bone.rest, other_side(&bone.name.value)) else {
        let finding = Finding::error(Code::BadValue, "needs a bone with a `head`, and a side in its name");
        reader.report.add_about(finding.help("name it like `arm_l`, `arm.L` or `LeftArm`"), &asked);
        return None;
    };
    Some(Bone {
        name: bone.name.place.of(name),
        parent: bone.parent.as_ref().map(mirrored_name),
        rest: Rest::Head(mirrored(head)),
        tail: bone.tail.map(mirrored),
    })
}

/// The same name if it has no side.
pub(super) fn mirrored_name(name: &Located<String>) -> Located<String> {
    name.place.of(other_side(&name.value).unwrap_or_else(|| name.value.clone()))
}

#[rustfmt::skip]
const REST: [Field; 3] = [
    field("pos", VECTOR, "Default [0, 0, 0]."),
    field("quat", Numbers(4), "[x, y, z, w]. Default no turn."),
    field("scale", SCALE, "Default 1."),
];

fn read_rest(reader: &mut Reader, json: Json) -> Option<Transform> {
    let [pos, quat, scale] = reader.fields(json, &REST)?;
    Some(Transform {
        translation: pos.and_then(|json| reader.vector(json)).unwrap_or_default(),
        rotation: quat.and_then(|json| reader.quaternion(json)).unwrap_or_default(),
        scale: scale.and_then(|json| reader.scale(json)).unwrap_or(glam::DVec3::ONE),
    })
}

fn read_weights(reader: &mut Reader, json: Json) -> Option<Weights> {
    const SHAPES: &str = r#"`[["bone", 0.7], ["other", 0.3]]` or `{"bone": 0.7, "other": 0.3}`"#;
    let mut table = WeightTable::default();
    for vertex in reader.list(json)? {
        match vertex.kind() {
            Type::Null => {}
            Type::Object => {
                for (bone, weight) in reader.named(vertex) {
                    table.add(reader, bone, weight);
                }
            }
            Type::Array if vertex.items().all(|pair| pair.kind() == Type::Array) => {
                for pair in vertex.items() {
                    if let Some([bone, weight]) = reader.tuple(pair, r#"`["bone", weight]`"#) {
                        table.add(reader, bone, weight);
                    }
                }
            }
            _ => _ = reader.refuse::<()>(vertex, Code::WrongType, SHAPES),
        }
        table.weights.ends.push(table.weights.pairs.len());
    }
    Some(table.weights)
}

#[derive(Default)]
struct WeightTable<'a> {
    weights: Weights,
    indices: HashMap<Cow<'a, str>, usize>,
}

impl<'a> WeightTable<'a> {
    fn add(&mut self, reader: &mut Reader, bone: Json<'a>, weight: Json) {
        let weight = reader.number_where(weight, "a weight of 0 or more", |weight| weight >= 0.0);
        let names = &mut self.weights.names;
        // Neighbouring vertices mostly share their bones.
        let mut recent = self.weights.pairs.iter().rev().take(4).map(|pair| pair.0);
        let (name, known) = (bone.text(), &*names);
        let index =
            recent.find(|&index| known[index].value == name).or_else(|| self.indices.get(&name).copied());
        let index = index.or_else(|| {
            names.push(reader.text(bone)?);
            self.indices.insert(bone.text(), names.len() - 1);
            Some(names.len() - 1)
        });
        self.weights.pairs.extend(index.zip(weight.filter(|&weight| weight > 0.0)));
    }
}
