//! Reads a camera and its style.

use super::document::{Camera, CameraKey, Look, Palette, Placed, Style, Texture};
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
        let [keys, fov, size, style, ease, near, ortho, _, _] = reader
            .fields(json, ["keys", "fov", "size", "style", "ease", "near", "ortho", "name", "format"])?;
        Some(Self {
            fov: fov.and_then(|json| read_fov(reader, json)),
            near: near.and_then(|json| reader.number_where(json, "at least 1e-9", |near| near >= 1e-9)),
            size: size.and_then(|json| read_size(reader, json)),
            ease: reader.ease(ease).unwrap_or_default(),
            ortho: ortho.and_then(|json| {
                reader.number_where(json, "a height of at least 1e-9", |height| height >= 1e-9)
            }),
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
    #[rustfmt::skip]
    let [resolution, nearest, vertex_snap, background, fog, preset, affine, depth, dither, palette, outline, rate] =
        reader.fields(json, [
            "resolution", "nearest", "vertexSnap", "background", "fog", "preset", "affine", "colorDepth", "dither",
            "palette", "outline", "animFps",
        ])?;
    let is_depth = |bits: f64| bits.fract() == 0.0 && (3.0..=24.0).contains(&bits);
    Some(Style {
        is_ps1: preset.and_then(|json| reader.word(json, &[("ps1", ())])).is_some(),
        affine: affine.and_then(|json| reader.flag(json)),
        colour_depth: depth.and_then(|json| {
            Some(reader.number_where(json, "a whole number of bits from 3 to 24", is_depth)? as u32)
        }),
        dither: dither.and_then(|json| reader.flag(json)),
        palette: palette.and_then(|json| read_palette(reader, json)),
        outline: outline.and_then(|json| match json.kind() {
            Type::Bool => reader.flag(json)?.then_some(glam::Vec3::ZERO),
            _ => reader.colour(json),
        }),
        pose_rate: reader.positive(rate),
        resolution: resolution.and_then(|json| read_size(reader, json)),
        nearest: nearest.and_then(|json| reader.flag(json)),
        vertex_snap: vertex_snap.and_then(|json| reader.flag(json)),
        background: background
            .and_then(|json| Some(Placed { value: reader.background(json)?, place: json.place() })),
        fog: fog.and_then(|json| Some(Placed { value: read_fog(reader, json)?, place: json.place() })),
    })
}

fn read_palette(reader: &mut Reader, json: Json) -> Option<Palette> {
    if json.kind() == Type::String {
        return Some(Palette::Image(Texture::Named(reader.text(json)?.into()), json.place()));
    }
    if !(1..=limits::PALETTE).contains(&reader.list(json)?.count()) {
        return reader.refuse(json, "bad-value", &format!("from 1 to {} colours", limits::PALETTE));
    }
    Some(Palette::Colours(reader.each(Some(json), |reader, json, _| reader.colour(json))))
}

fn read_key(reader: &mut Reader, json: Json, index: usize) -> Option<CameraKey> {
    let [t, pos, look, fov, ease, cut, roll, shake, follow, fade] =
        reader.fields(json, ["t", "pos", "look", "fov", "ease", "cut", "roll", "shake", "follow", "fade"])?;
    let key = CameraKey {
        t: reader.time(json, t, index),
        pos: pos.and_then(|json| reader.vector(json)),
        look: look.and_then(|json| reader.look(json)),
        ease: reader.ease(ease),
        cut: reader.is_on(cut),
        roll: roll.and_then(|json| reader.number(json)),
        shake: match shake {
            Some(json) if json.kind() == Type::Bool => reader.flag(json).map(f64::from),
            _ => reader.not_negative(shake),
        },
        follow: follow.and_then(|json| reader.text(json)),
        fade: reader.share(fade),
        fov: fov.and_then(|json| read_fov(reader, json)),
    };
    if key.follow.is_none() && matches!(key.look, Some(Look::Point(point)) if Some(point) == key.pos) {
        let finding = Finding::warning("no-direction", "looks at its own position, so it faces -Z instead");
        reader.report.add_about(finding.help("move `pos` away from `look`"), &json);
    }
    Some(key)
}
