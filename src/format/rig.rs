//! Reads skeletons and weights.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::document::{Asset, Bone, Placed, Skeleton, Weights};
use super::json::{Json, Type};
use super::reader::Reader;
use super::{Kind, Readable};
use crate::diagnostic::Finding;
use crate::limits;
use crate::math::Transform;
use crate::rig::Rest;

impl Readable for Skeleton {
    const KIND: Kind = Kind::Skeleton;

    fn in_asset(asset: &Asset) -> Option<Arc<Self>> {
        asset.skeleton.clone()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [bones, weights, _, _] = reader.fields(json, ["bones", "weights", "name", "format"])?;
        let weights =
            weights.and_then(|json| Some(Placed { value: read_weights(reader, json)?, place: json.place() }));
        let list = reader.required(json, "bones", bones)?;
        let count = reader.list(list)?.count();
        if count > limits::BONES {
            let message = format!("has {count} bones, over the limit of {} for one actor", limits::BONES);
            reader.report.add_about(Finding::error("limit", message), &list);
            return None;
        }
        let bones = reader.each(bones, |reader, json, _| read_bone(reader, json));
        Some(Self { bones, weights: weights.filter(|weights| !weights.value.ends.is_empty()) })
    }
}

fn read_bone(reader: &mut Reader, json: Json) -> Option<Bone> {
    let [name, parent, head, tail, rest] = reader.fields(json, ["name", "parent", "head", "tail", "rest"])?;
    let name = reader.required(json, "name", name).and_then(|json| reader.text(json));
    let parent = parent.and_then(|json| reader.text(json)).filter(|parent| !parent.value.is_empty());
    let rest = match rest {
        Some(rest) => {
            if let Some(head) = head {
                let finding = Finding::error("bad-value", "cannot go with `rest`, which places the bone too");
                reader.report.add_about(finding.help("keep one of the two"), &head);
            }
            Rest::Local(read_rest(reader, rest).unwrap_or(Transform::IDENTITY))
        }
        None => Rest::Head(
            reader.required(json, "head", head).and_then(|json| reader.vector(json)).unwrap_or_default(),
        ),
    };
    let tail = tail.and_then(|json| reader.vector(json));
    Some(Bone { name: name?, parent, rest, tail })
}

fn read_rest(reader: &mut Reader, json: Json) -> Option<Transform> {
    let [pos, quat, scale] = reader.fields(json, ["pos", "quat", "scale"])?;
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
            _ => _ = reader.refuse::<()>(vertex, "wrong-type", SHAPES),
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
        let index = self.indices.get(&bone.text()).copied().or_else(|| {
            names.push(reader.text(bone)?);
            self.indices.insert(bone.text(), names.len() - 1);
            Some(names.len() - 1)
        });
        self.weights.pairs.extend(index.zip(weight.filter(|&weight| weight > 0.0)));
    }
}
