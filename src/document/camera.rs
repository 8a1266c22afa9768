//! Reads a camera and its style.

use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use super::world::{BACKGROUND, FOG, read_fog};
use super::{Camera, CameraKey, Kind, Palette, Readable, Style, Target, Texture};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::picture::Size;
use crate::json::{Json, Located, Type};

const SIDE: Shape = Whole(1, limits::PICTURE_SIDE);
const SIZE: Shape = Tuple(&[SIDE, SIDE]);
const FOV: Shape = Between(0.0, 180.0);

#[rustfmt::skip]
pub(super) const CAMERA: [Field; 9] = [
    field("keys", List(&Form("cameraKey", &KEY)), "Where it is and what it looks at. With none, it frames the action by itself."),
    field("fov", FOV, "The vertical field of view, in degrees. Default 50."),
    field("size", SIZE, "The width and height of the output. Default [640, 480]."),
    field("style", Form("style", &STYLE), "The retro look."),
    field("ease", EASE, "Between keys. Default `smooth`."),
    field("near", Positive, "The distance of the near plane. Default 0.05."),
    field("ortho", Positive, "Makes the view orthographic, and is its height in metres."),
    LABEL,
    FORMAT,
];

impl Readable for Camera {
    const KIND: Kind = Kind::Camera;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [keys, fov, size, style, ease, near, ortho, _, _] = reader.fields(json, &CAMERA)?;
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
        let code =
            if width.max(height) > f64::from(limits::PICTURE_SIDE) { Code::Limit } else { Code::BadValue };
        let message = format!(
            "is {width} by {height}, but each side must be a whole number from 1 to the limit of {}",
            limits::PICTURE_SIDE
        );
        reader.report.add_about(Finding::error(code, message), &json);
    }
    size
}

#[rustfmt::skip]
const STYLE: [Field; 12] = [
    field("resolution", SIZE, "What is drawn, before it is scaled to `size`. Default about 240 rows."),
    field("nearest", Flag, "False filters textures and the upscale bilinearly. Default true."),
    field("vertexSnap", Flag, "Moves each vertex to the nearest pixel corner. Default true."),
    field("background", BACKGROUND, "As in `world`, which wins."),
    field("fog", FOG, "As in `world`, which wins."),
    field("preset", Words(|| vec!["ps1"]), "`ps1` is `affine`, 15 bits and `dither`, with large faces split."),
    field("affine", Flag, "Textures ignore perspective."),
    field("colorDepth", Whole(3, 24), "Bits in a pixel."),
    field("dither", Flag, "A 4x4 ordered dither. Alone, it implies 15 bits."),
    field("palette", Either(&[List(&Colour), Text]), "The only colours used: a list, or an image file that holds them."),
    field("outline", Either(&[Colour, Flag]), "The colour of a line one pixel wide around each object."),
    field("animFps", Positive, "Poses change this many times a second."),
];

fn read_style(reader: &mut Reader, json: Json) -> Option<Style> {
    let [
        resolution,
        nearest,
        vertex_snap,
        background,
        fog,
        preset,
        affine,
        depth,
        dither,
        palette,
        outline,
        rate,
    ] = reader.fields(json, &STYLE)?;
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
            .and_then(|json| Some(Located { value: reader.background(json)?, place: json.place() })),
        fog: fog.and_then(|json| Some(Located { value: read_fog(reader, json)?, place: json.place() })),
    })
}

fn read_palette(reader: &mut Reader, json: Json) -> Option<Palette> {
    if json.kind() == Type::String {
        return Some(Palette::Image(Texture::Named(reader.text(json)?.into()), json.place()));
    }
    if !(1..=limits::PALETTE).contains(&reader.list(json)?.count()) {
        return reader.refuse(json, Code::BadValue, &format!("from 1 to {} colours", limits::PALETTE));
    }
    Some(Palette::Colours(reader.each(Some(json), |reader, json, _| reader.colour(json))))
}

#[rustfmt::skip]
const KEY: [Field; 10] = [
    KEY_TIME,
    field("pos", SPOT, "Where the camera is. Default the previous key's."),
    field("look", TARGET, "A point, an actor or prop, or `actor/bone`. Default the previous key's."),
    field("fov", FOV, "Default the camera's."),
    KEY_EASE,
    field("cut", Flag, "The shot before holds until this instant."),
    field("roll", Number, "Degrees about the view axis, until the next cut."),
    field("shake", Either(&[NotNegative, Flag]), "Hand-held noise, until the next cut; 1 is gentle."),
    field("follow", Text, "An actor or prop. `pos` is relative to it, and turns with it."),
    field("fade", SHARE, "From 0 to 1, toward black. Default 0."),
];

fn read_key(reader: &mut Reader, json: Json, index: usize) -> Option<CameraKey> {
    let [t, pos, look, fov, ease, cut, roll, shake, follow, fade] = reader.fields(json, &KEY)?;
    let key = CameraKey {
        t: reader.time(json, t, index),
        pos: pos.and_then(|json| reader.spot(json)),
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
        place: json.place(),
        fov: fov.and_then(|json| read_fov(reader, json)),
    };
    let own = key.pos.as_ref().filter(|spot| spot.marker.is_none()).map(|spot| spot.offset);
    if key.follow.is_none() && matches!(key.look, Some(Target::Point(point)) if Some(point) == own) {
        let finding =
            Finding::warning(Code::NoDirection, "looks at its own position, so it faces -Z instead");
        reader.report.add_about(finding.help("move `pos` away from `look`"), &json);
    }
    Some(key)
}
