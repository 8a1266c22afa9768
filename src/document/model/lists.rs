//! Reads a model's long lists, with no allocation for each entry.

use glam::{DVec2, DVec3, Vec2};

use crate::base::diagnostic::{Code, Finding, counted};
use crate::base::limits;
use crate::document::field::*;
use crate::json::{Json, Type, writer};

/// The singular and the plural of what a list has one entry for.
pub type Noun = (&'static str, &'static str);

pub const VERTEX: Noun = ("vertex", "vertices");
pub const FACE: Noun = ("face", "faces");
pub const CORNER: Noun = ("corner", "corners");

/// A list of points. An unreadable one is at the origin, so that the rest keep their numbers.
pub struct Vertices;

impl Value for Vertices {
    type Output = Vec<DVec3>;

    fn shape() -> Shape {
        DVec3::shape().list()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<DVec3>> {
        let list = rows(reader, json, "x, y, z")?;
        Some(list.items().map(|json| DVec3::read(reader, json).unwrap_or_default()).collect())
    }

    fn write(vertices: &Vec<DVec3>) -> Option<String> {
        writer::or_empty(Vec::<DVec3>::write(vertices))
    }
}

/// A texture coordinate.
impl Value for Vec2 {
    type Output = Self;

    fn shape() -> Shape {
        Shape::ANY_NUMBER.times(2).titled("[u, v]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        reader.numbers(json, "`[u, v]`").map(|uv| DVec2::from(uv).as_vec2())
    }

    fn write(uv: &Self) -> Option<String> {
        Some(writer::numbers(uv.to_array()))
    }
}

/// A list of faces, each of which `read_corners` reads.
pub struct Faces;

impl Described for Faces {
    fn describe() -> Shape {
        Shape::Whole(0..=limits::NUMBER as u32)
            .list_of(3..=usize::MAX)
            .titled("[vertex, vertex, vertex, ...]")
            .list()
    }
}

/// Appends the face's vertex indices to `corners`, and says whether they are all good.
pub fn read_corners(reader: &mut Reader, face: Json, vertex_count: usize, corners: &mut Vec<u32>) -> bool {
    let Some(items) = reader.list(face) else { return false };
    let mut count = 0;
    let mut are_all_good = true;
    for json in items {
        count += 1;
        match read_vertex_index(reader, json, vertex_count) {
            Some(vertex) => corners.push(vertex),
            None => are_all_good = false,
        }
    }
    if count < 3 {
        let message = format!("has {}, but a face needs 3 or more", counted(count, "corner", "corners"));
        reader.report.add_for_field(Finding::error(Code::WrongLength, message), &face);
        return false;
    }
    are_all_good
}

#[inline]
pub fn read_vertex_index(reader: &mut Reader, json: Json, vertex_count: usize) -> Option<u32> {
    let index = reader.number_where(json, "a whole number", |index| index == f64::from(index as i32))?;
    if index >= 0.0 && index < vertex_count as f64 {
        return Some(index as u32);
    }
    let vertices = counted(vertex_count, "vertex", "vertices");
    let mut finding = Finding::error(Code::FaceIndex, format!("is {index}, but the model has {vertices}"));
    if let Some(last) = vertex_count.checked_sub(1) {
        finding = finding.help(format!("vertices are numbered from 0 to {last}"));
    }
    reader.report.add_for_field(finding, &json);
    None
}

/// The value itself, if it is a list of lists. A flat list of numbers, as GPU code has, gets one error instead of one
/// for each number.
pub fn rows<'a>(reader: &mut Reader, json: Json<'a>, example: &str) -> Option<Json<'a>> {
    if reader.list(json)?.next().is_some_and(|first| first.kind() == Type::Number) {
        let finding =
            Finding::error(Code::WrongType, "must be a list of lists, but is a flat list of numbers");
        reader.report.add_for_field(finding.help(format!("group them: [[{example}], ...]")), &json);
        return None;
    }
    Some(json)
}

/// The entries, `None` for a `null`, of an optional list that should have one for each of `count` things.
pub fn one_each<'a>(
    reader: &mut Reader,
    json: Option<Json<'a>>,
    count: usize,
    (one, many): Noun,
) -> impl Iterator<Item = Option<Json<'a>>> + use<'a> {
    let items = json.and_then(|json| reader.list(json));
    let length = items.clone().map_or(0, Iterator::count);
    if length != count && length != 0 {
        let message =
            format!("has {} for {}", counted(length, "entry", "entries"), counted(count, one, many));
        let result = if length > count { "the extra ones are ignored" } else { "the rest get the default" };
        let finding =
            Finding::warning(Code::WrongCount, message).help(format!("give one for each {one}; {result}"));
        reader.report.add_for_field(finding, &json);
    }
    items.into_iter().flatten().map(|item| (item.kind() != Type::Null).then_some(item))
}
