//! How an actor speaks.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::field::*;
use super::material::{CellGrid, CellNumber, CellsAlongSide};
use crate::base::diagnostic::{Code, Finding};
use crate::json::{Json, Located, Type};

record! {
    /// The fields of an actor that say how it speaks.
    #[derive(Default)]
    pub struct Speaking {
        /// With `babble`, the actor's lines that have no sound file get a synthesised voice.
        "voice" => babbles: Babbles = false,
        /// How high the actor's babble is, where 2 is an octave above 1. The default differs from actor to actor.
        "pitch" => pitch: Option<Pitch>,
        /// What moves when the actor speaks. The default is found from the names of its morphs and bones.
        "mouth" => mouth: Option<Mouth>,
    }
}

pub struct Babbles;

words!(Babbles => bool: [("babble", true), ("none", false)]);

/// The factor by which a voice's frequency is multiplied.
pub struct Pitch;

const PITCHES: RangeInclusive<f64> = 0.25..=4.0;

impl Value for Pitch {
    type Output = f64;

    fn shape() -> Shape {
        Shape::number(PITCHES)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        reader.number_where(json, "a factor from 0.25 to 4", |pitch| PITCHES.contains(&pitch))
    }

    fn write(pitch: &f64) -> Option<String> {
        f64::write(pitch)
    }
}

record! {
    /// A mouth says what moves when an actor speaks. It has just one of `bone`, `morph` and `mesh`.
    pub struct Mouth as "mouth" {
        /// The name of the jaw's bone.
        "bone" => bone: Option<Located<String>>,
        /// The jaw's rotation when it is fully open, in degrees about X, Y and Z. The default is 18 degrees down.
        "rot" => rot: Option<DVec3>,
        /// The name of the morph that opens the mouth.
        "morph" => morph: Option<Located<String>>,
        /// The name of the mesh or part whose texture is a flipbook of mouths.
        "mesh" => mesh: Option<Located<String>>,
        /// The flipbook's cells, from closed to open: how many there are, or a list of their numbers. The default is all
        /// the cells of its `grid`.
        "frames" => cells: Option<Located<MouthCells>>,
        /// The flipbook's cells across and down. The default is that of the mesh's `flipbook`, or else one row.
        "grid" => grid: Option<CellGrid>,
        place: Here,
    }
    check check_mouth;
}

fn check_mouth(_: &mut Mouth, reader: &mut Reader, members: &Members) {
    let kind_count = ["bone", "morph", "mesh"].iter().filter(|key| members.has(key)).count();
    if kind_count != 1 {
        let code = if kind_count == 0 { Code::MissingField } else { Code::BadValue };
        let finding = Finding::error(code, "must have just one of `bone`, `morph` and `mesh`");
        let help = r#"write it like {"bone": "jaw", "rot": [20, 0, 0]}"#;
        return reader.report.add_for_field(finding.help(help), &members.owner);
    }
    for (key, needed) in [("rot", "bone"), ("frames", "mesh"), ("grid", "mesh")] {
        if let Some(json) = members.get(key).filter(|_| !members.has(needed)) {
            let finding = Finding::warning(Code::UnknownField, format!("is ignored without `{needed}`"));
            reader.report.add_for_field(finding, &json);
        }
    }
}

/// The numbers of one or more cells. A count stands for that many, from the first on.
pub struct MouthCells;

impl Value for MouthCells {
    type Output = Vec<u32>;

    fn shape() -> Shape {
        CellsAlongSide::shape().or(CellNumber::shape().list_of(1..=usize::MAX))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<u32>> {
        if json.kind() != Type::Array {
            return Some((0..CellsAlongSide::read(reader, json)?).collect());
        }
        if json.items().next().is_none() {
            return reader.refuse(json, Code::WrongLength, "a list of at least one cell");
        }
        Some(reader.items::<CellNumber>(json)).filter(|cells| !cells.is_empty())
    }

    fn write(cells: &Vec<u32>) -> Option<String> {
        Vec::<CellNumber>::write(cells)
    }
}
