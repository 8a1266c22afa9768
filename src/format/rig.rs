//! Reads skeletons, weights and motions.

use std::borrow::Cow;
use std::collections::HashMap;

use super::document::{Bone, Motion, Placed, Skeleton, Track, TrackKey, Weights};
use super::json::{Json, Type};
use super::reader::Reader;
use super::{Kind, Readable};
use crate::diagnostic::Finding;
use crate::limits;

impl Readable for Skeleton {
    const KIND: Kind = Kind::Skeleton;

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
    let [name, parent, head, tail] = reader.fields(json, ["name", "parent", "head", "tail"])?;
    let name = reader.required(json, "name", name).and_then(|json| reader.text(json));
    let parent = parent.and_then(|json| reader.text(json)).filter(|parent| !parent.value.is_empty());
    let head = reader.required(json, "head", head).and_then(|json| reader.vector(json)).unwrap_or_default();
    let tail = tail.and_then(|json| reader.vector(json));
    Some(Bone { name: name?, parent, head, tail })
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

impl Readable for Motion {
    const KIND: Kind = Kind::Motion;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [tracks, duration, looping, ease, name, _] =
            reader.fields(json, ["tracks", "duration", "loop", "ease", "name", "format"])?;
        let tracks = tracks.and_then(|json| match json.kind() {
            Type::Object => Some(reader.named(json)),
            _ => reader.refuse(json, "wrong-type", r#"an object such as `{"bone": [keys]}`"#),
        });
        // A bone's name may start with `_`, so a free field is told from a track by not being a list.
        let is_remark =
            |(bone, keys): &(Json, Json)| super::reader::is_free(&bone.text()) && keys.kind() != Type::Array;
        let tracks = tracks.into_iter().flatten().filter(|track| !is_remark(track));
        let tracks = tracks.filter_map(|(bone, keys)| {
            Some(Track { bone: reader.text(bone)?, keys: reader.each(Some(keys), read_key) })
        });
        Some(Self {
            tracks: tracks.collect(),
            name: reader.name(name),
            duration: duration.and_then(|json| reader.number_where(json, "0 or more", |d| d >= 0.0)),
            looping: looping.and_then(|json| reader.flag(json)).unwrap_or(true),
            ease: reader.ease(ease),
        })
    }
}

fn read_key(reader: &mut Reader, json: Json, index: usize) -> Option<TrackKey> {
    let [t, rot, pos, scale] = reader.fields(json, ["t", "rot", "pos", "scale"])?;
    Some(TrackKey {
        t: reader.time(json, t, index),
        rot: rot.and_then(|json| reader.vector(json)),
        pos: pos.and_then(|json| reader.vector(json)),
        scale: scale.and_then(|json| reader.scale(json)),
    })
}
