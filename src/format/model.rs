//! Reads a model: its vertices, its faces, and the UVs and colours that go with them.

use glam::{DVec2, Vec2};

use super::document::{Face, Model};
use super::json::{Json, Type};
use super::reader::Reader;
use super::{Kind, Readable};
use crate::diagnostic::{Finding, counted};

impl Readable for Model {
    const KIND: Kind = Kind::Model;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        #[rustfmt::skip]
        let [vertices, faces, uvs, face_uvs, uv_origin, colour, face_colours, repeat, double_sided, name, _] =
            reader.fields(json, [
                "vertices", "faces", "uvs", "faceUvs", "uvOrigin", "color", "faceColors", "repeat", "doubleSided",
                "name", "format",
            ])?;
        let mut model = Self {
            name: reader.name(name),
            colour: colour.and_then(|json| reader.colour(json)),
            repeat: repeat.and_then(|json| reader.flag(json)).unwrap_or(false),
            double_sided: double_sided.and_then(|json| reader.flag(json)).unwrap_or(false),
            place: Some(json.place()),
            ..Self::default()
        };
        let from_top = uv_origin.and_then(|json| reader.word(json, &[("bottom", false), ("top", true)]));
        let vertices =
            reader.required(json, "vertices", vertices).and_then(|json| rows(reader, json, "x, y, z"));
        let faces = reader.required(json, "faces", faces).and_then(|json| rows(reader, json, "0, 1, 2"));
        let (vertices, faces) = (vertices?, faces?);
        model.vertices = vertices.items().map(|json| reader.vector(json).unwrap_or_default()).collect();

        let (vertex_count, face_count) = (model.vertices.len(), faces.items().count());
        let uvs = uvs.and_then(|json| rows(reader, json, "u, v"));
        let uvs = one_each(reader, uvs, vertex_count, ("vertex", "vertices"));
        let uvs: Vec<_> =
            uvs.map(|json| json.and_then(|json| read_uv(reader, json)).unwrap_or_default()).collect();
        let mut face_uvs = one_each(reader, face_uvs, face_count, ("face", "faces")).peekable();
        let mut face_colours = one_each(reader, face_colours, face_count, ("face", "faces"));
        let has_uvs = !uvs.is_empty() || face_uvs.peek().is_some();

        for face in faces.items() {
            let colour = face_colours.next().flatten().and_then(|json| reader.colour(json));
            let own_uvs = face_uvs.next().flatten();
            let start = model.corners.len();
            if read_corners(reader, face, vertex_count, &mut model.corners).is_none() {
                model.corners.truncate(start);
                continue;
            }
            let corners = start..model.corners.len();
            if has_uvs {
                let mut own_uvs = one_each(reader, own_uvs, corners.len(), ("corner", "corners"));
                for &vertex in &model.corners[corners.clone()] {
                    let own = own_uvs.next().flatten().and_then(|json| read_uv(reader, json));
                    let uv = own.or(uvs.get(vertex as usize).copied()).unwrap_or_default();
                    model.corner_uvs.push(if from_top == Some(true) { uv.with_y(1.0 - uv.y) } else { uv });
                }
            }
            model.faces.push(Face { corners, colour });
        }
        Some(model)
    }
}

/// A list of lists. A flat list of numbers, as GPU code has, gets one error instead of one for each number.
fn rows<'a>(reader: &mut Reader, json: Json<'a>, example: &str) -> Option<Json<'a>> {
    if reader.list(json)?.next().is_some_and(|first| first.kind() == Type::Number) {
        let finding = Finding::error("wrong-type", "must be a list of lists, but is a flat list of numbers");
        reader.report.add_about(finding.help(format!("group them: [[{example}], ...]")), &json);
        return None;
    }
    Some(json)
}

/// The entries, `None` for a `null`, of an optional list that should have one for each of `count` things.
fn one_each<'a>(
    reader: &mut Reader,
    json: Option<Json<'a>>,
    count: usize,
    (one, many): (&str, &str),
) -> impl Iterator<Item = Option<Json<'a>>> + use<'a> {
    let items = json.and_then(|json| reader.list(json));
    let length = items.clone().map_or(0, Iterator::count);
    if let Some(json) = json.filter(|_| length != count && length != 0) {
        let message =
            format!("has {} for {}", counted(length, "entry", "entries"), counted(count, one, many));
        let result = if length > count { "the extra ones are ignored" } else { "the rest get the default" };
        let finding =
            Finding::warning("wrong-count", message).help(format!("give one for each {one}; {result}"));
        reader.report.add_about(finding, &json);
    }
    items.into_iter().flatten().map(|item| Some(item).filter(|item| item.kind() != Type::Null))
}

fn read_uv(reader: &mut Reader, json: Json) -> Option<Vec2> {
    reader.numbers(json, "`[u, v]`").map(|uv| DVec2::from(uv).as_vec2())
}

/// Appends the face's vertex indices to `corners`. `None` if any is bad.
fn read_corners(reader: &mut Reader, face: Json, vertex_count: usize, corners: &mut Vec<u32>) -> Option<()> {
    let (mut count, mut whole) = (0, true);
    for json in reader.list(face)? {
        count += 1;
        match reader.number_where(json, "a whole number", |index| index == f64::from(index as i32)) {
            Some(index) if index >= 0.0 && index < vertex_count as f64 => corners.push(index as u32),
            Some(index) => {
                let vertices = counted(vertex_count, "vertex", "vertices");
                let mut finding =
                    Finding::error("face-index", format!("is {index}, but the model has {vertices}"));
                if let Some(last) = vertex_count.checked_sub(1) {
                    finding = finding.help(format!("vertices are numbered from 0 to {last}"));
                }
                reader.report.add_about(finding, &json);
                whole = false;
            }
            None => whole = false,
        }
    }
    if count < 3 {
        let message = format!("has {}, but a face needs 3 or more", counted(count, "corner", "corners"));
        reader.report.add_about(Finding::error("wrong-length", message), &face);
        return None;
    }
    whole.then_some(())
}
