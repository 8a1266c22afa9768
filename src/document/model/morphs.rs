//! A model's morph targets.

use glam::DVec3;

use super::lists::{VERTEX, one_each, read_vertex_index, rows};
use crate::base::diagnostic::{Code, Finding, nearest, quoted};
use crate::base::names::NameIndex;
use crate::document::field::*;
use crate::json::{Json, Located, Type, writer};

#[derive(Clone)]
pub struct Morph {
    pub name: String,
    /// A second name that a motion may drive it by, such as `face/morph0`.
    pub alias: Option<String>,
    /// Its weight where no motion gives one.
    pub weight: f64,
    /// Valid indices into the model's `vertices`, and how far each moves at a weight of one.
    pub offsets: Vec<(u32, DVec3)>,
}

/// A table of morphs, each a list with an offset for every vertex or a table by vertex number.
pub struct MorphOffsets;

impl Described for MorphOffsets {
    fn describe() -> Shape {
        Vec::<Nullable<DVec3>>::shape().or(DVec3::shape().table().titled("{vertex: [x, y, z]}")).table()
    }
}

/// Reads the `morphs` of a model with these `members`, and gives them their `weights` and `aliases`.
pub fn read(
    reader: &mut Reader,
    members: &Members,
    weights: &[(Located<String>, f64)],
    aliases: &[(Located<String>, String)],
    vertex_count: usize,
) -> Vec<Morph> {
    let mut morphs = Vec::new();
    if let Some(table) = members.get("morphs") {
        for (name, json) in reader.table(table, r#"{"smile": [[x, y, z], ...]}"#) {
            morphs.push(Morph {
                name: name.text().into(),
                alias: None,
                weight: 0.0,
                offsets: read_offsets(reader, json, vertex_count),
            });
        }
    }
    let index: NameIndex = NameIndex::new(morphs.iter().map(|morph| morph.name.as_str()));
    let mut find = |name: &Located<String>, morphs: &[Morph]| {
        let found = index.find(&name.value).only();
        if found.is_none() {
            let finding = Finding::warning(
                Code::UnknownMorph,
                format!("the model has no morph {}", quoted(&name.value)),
            );
            let suggestion = nearest(&name.value, morphs.iter().map(|morph| morph.name.as_str()));
            reader.report.add(index.explain(&name.value, "morphs", finding.suggest(suggestion)), &name.place);
        }
        found
    };
    for (name, weight) in weights {
        if let Some(found) = find(name, &morphs) {
            morphs[found].weight = *weight;
        }
    }
    for (name, alias) in aliases {
        if let Some(found) = find(name, &morphs) {
            morphs[found].alias = Some(alias.clone());
        }
    }
    morphs
}

/// The offsets that are not zero.
fn read_offsets(reader: &mut Reader, json: Json, vertex_count: usize) -> Vec<(u32, DVec3)> {
    let mut offsets: Vec<_> = if json.kind() == Type::Object {
        let entries = reader.named(json).into_iter();
        entries
            .filter_map(|(vertex, offset)| {
                read_vertex_index(reader, vertex, vertex_count).zip(DVec3::read(reader, offset))
            })
            .collect()
    } else {
        let list = rows(reader, json, "x, y, z");
        let entries = (0..vertex_count as u32).zip(one_each(reader, list, vertex_count, VERTEX));
        entries.filter_map(|(vertex, offset)| Some((vertex, DVec3::read(reader, offset?)?))).collect()
    };
    offsets.retain(|&(_, offset)| offset != DVec3::ZERO);
    offsets
}

/// Adds a model's `morphWeights`, `morphAliases` and `morphs` to its `entries`.
pub fn write(morphs: &[Morph], entries: &mut Entries) {
    let weighted = morphs.iter().filter(|morph| morph.weight != 0.0);
    entries.push(
        "morphWeights",
        writer::object(weighted.map(|morph| (morph.name.as_str(), f64::write(&morph.weight)))),
    );
    let aliases =
        morphs.iter().map(|morph| (morph.name.as_str(), morph.alias.as_ref().and_then(String::write)));
    entries.push("morphAliases", writer::object(aliases));
    entries.push(
        "morphs",
        writer::object(morphs.iter().map(|morph| (morph.name.as_str(), write_offsets(morph)))),
    );
}

fn write_offsets(morph: &Morph) -> Option<String> {
    let entry =
        |(vertex, offset): &(u32, DVec3)| format!("\"{vertex}\": {}", writer::numbers(offset.to_array()));
    writer::or_empty(writer::block(['{', '}'], morph.offsets.iter().map(entry)))
}
