//! Reads a camera and its style.

use super::document::{Camera, CameraKey, Look, Placed, Style};
use super::json::{Json, Type};
use super::reader::Reader;
use super::scene::read_fog;
use super::{Kind, Readable};
use crate::diagnostic::Finding;
use crate::limits;
use crate::picture::Size;

impl Readable for Camera {
    const KIND: Kind = Kind::Camera;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [keys, fov, size, style, ease, near, _, _] =
            reader.fields(json, ["keys", "fov", "size", "style", "ease", "near", "name", "format"])?;
        Some(Self {
            fov: fov.and_then(|json| read_fov(reader, json)),
            near: near.and_then(|json| reader.number_where(json, "at least 1e-9", |near| near >= 1e-9)),
            size: size.and_then(|json| read_size(reader, json)),
            ease: reader.ease(ease),
            style: style.and_then(|json| read_style(reader, json)).unwrap_or_default(),
            keys: reader.each(keys, read_key),
        })
    }
}

fn read_fov(reader: &mut Reader, json: Json) -> Option<f64> {
    reader.number_where(json, "above 0 and below 180 degrees", |fov| fov > 0.0 && fov < 180.0)
}

fn read_size(reader: &mut Reader, json: Json) -> Option<Size> {
    let [width, height] = reader.numbers(json, "`[width, height]`")?;
    let whole = width.fract() == 0.0 && height.fract() == 0.0;
    let size = Size::new(width as u32, height as u32).filter(|_| whole);
    if size.is_none() {
        let code = if width.max(height) > f64::from(limits::PICTURE_SIDE) { "limit" } else { "bad-value" };
        let message = format!(
            "is {width} by {height}, but each side must be a whole number from 1 to the limit of {}",
            limits::PICTURE_SIDE
        );
        reader.report.add_about(Finding::error(code, message), &json);
    }
    size
}

fn read_style(reader: &mut Reader, json: Json) -> Option<Style> {
    let [resolution, nearest, vertex_snap, background, fog] =
        reader.fields(json, ["resolution", "nearest", "vertexSnap", "background", "fog"])?;
    Some(Style {
        resolution: resolution.and_then(|json| read_size(reader, json)),
        nearest: nearest.and_then(|json| reader.flag(json)),
        vertex_snap: vertex_snap.and_then(|json| reader.flag(json)),
        background: background
            .and_then(|json| Some(Placed { value: reader.colour(json)?, place: json.place() })),
        fog: fog.and_then(|json| Some(Placed { value: read_fog(reader, json)?, place: json.place() })),
    })
}

fn read_key(reader: &mut Reader, json: Json, index: usize) -> Option<CameraKey> {
    let [t, pos, look, fov] = reader.fields(json, ["t", "pos", "look", "fov"])?;
    let key = CameraKey {
        t: reader.time(json, t, index),
        pos: pos.and_then(|json| reader.vector(json)),
        look: look.and_then(|json| match json.kind() {
            Type::Array => reader.vector(json).map(Look::Point),
            Type::String => reader.text(json).map(Look::Name),
            _ => reader.refuse(json, "wrong-type", "`[x, y, z]` or the name of an actor, prop or bone"),
        }),
        fov: fov.and_then(|json| read_fov(reader, json)),
    };
    if matches!(key.look, Some(Look::Point(point)) if Some(point) == key.pos) {
        let finding = Finding::warning("no-direction", "looks at its own position, so it faces -Z instead");
        reader.report.add_about(finding.help("move `pos` away from `look`"), &json);
    }
    Some(key)
}
