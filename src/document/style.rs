//! The camera's retro look.

use super::field::*;
use super::world::Background;
use super::{Fog, Texture};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::picture::Size;
use crate::json::{Json, Located, Place, Type};

const IN_STYLE: &str = "the camera's `style`";

record! {
    /// The camera's style gives the picture its retro look.
    #[derive(Clone)]
    pub struct Style as "style" {
        /// The size at which the picture is drawn, in pixels, before it is scaled to the camera's `size`. The default is
        /// about 240 rows, or a quarter of a named size (an eighth of `4k`).
        "resolution" => resolution: Option<Located<Size>>; hint IN_STYLE,
        /// Whether textures and the scaled picture keep hard pixels. If not, both are filtered bilinearly. The default
        /// is `true`.
        "nearest" => nearest: Option<bool>; hint IN_STYLE,
        /// Whether each vertex moves to the nearest corner of a pixel. The default is `true`.
        "vertexSnap" => vertex_snap: Option<bool>; hint IN_STYLE,
        /// The background, if `world` gives none.
        "background" => background: Option<Located<Background>>,
        /// The fog, if `world` gives none.
        "fog" => fog: Option<Located<Fog>>,
        /// `ps1` turns on `affine`, `dither` and 15-bit colour, and splits edges longer than a metre, to limit how far
        /// affine textures warp on large faces. Other fields override it.
        "preset" => is_ps1: IsPs1 = false; hint IN_STYLE,
        /// Whether textures ignore perspective. The default is `false`.
        "affine" => affine: Option<bool>; hint IN_STYLE,
        /// The number of bits in a pixel. The default is `24`.
        "colorDepth" => colour_depth: Option<Bits<3, 24>>; hint IN_STYLE,
        /// Whether colours are dithered, with the PlayStation's 4×4 pattern. Alone, it implies 15-bit colour. The
        /// default is `false`.
        "dither" => dither: Option<bool>; hint IN_STYLE,
        /// The only colours that the picture uses, as a list or as an image that holds them.
        "palette" => palette: Option<Palette>; hint IN_STYLE,
        /// Draws a line one pixel wide just outside each object, in this colour. `true` is black.
        "outline" => outline: Option<OutlineColour>; hint IN_STYLE,
        /// The number of times a second that poses change. Paths and the camera stay smooth. The default is every frame.
        "animFps" => pose_rate: Option<Positive>; hint IN_STYLE,
        /// Adds black bars that leave a picture of this width over height, such as 2.35.
        "letterbox" => letterbox: Option<AspectRatio>; hint IN_STYLE,
        /// A colour that multiplies the whole picture. The default is `white`.
        "tint" => tint: Option<Colour>,
        /// How strong the picture's colours are, where 0 is grey.
        "saturation" => saturation: Single<Saturation> = 1.0; hint IN_STYLE,
        /// How much darker the picture's corners are, where 1 is black.
        "vignette" => vignette: Single<Share> = 0.0; hint IN_STYLE,
        /// With `vertex`, the lights that cast no shadows are worked out only at the corners of each face, as consoles did.
        "lighting" => lights_vertices: LightsVertices = false; hint IN_STYLE,
    }
}

impl Default for Style {
    fn default() -> Self {
        Self::defaults().expect("a style has no required field")
    }
}

pub struct LightsVertices;

words!(LightsVertices => bool: [("pixel", false), ("vertex", true)]);

pub struct IsPs1;

words!(IsPs1 => bool: [("ps1", true)]);

pub struct OutlineColour;

impl Value for OutlineColour {
    type Output = Colour;

    fn shape() -> Shape {
        Colour::shape().or(Shape::Flag)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Colour> {
        match json.kind() {
            Type::Bool => bool::read(reader, json)?.then_some(Colour::ZERO),
            _ => Colour::read(reader, json),
        }
    }

    fn write(colour: &Colour) -> Option<String> {
        Colour::write(colour)
    }
}

#[derive(Clone)]
pub enum Palette {
    Colours(Vec<Colour>),
    Image(Texture, Place),
}

impl Value for Palette {
    type Output = Self;

    fn shape() -> Shape {
        Colour::shape().list_of(1..=limits::PALETTE).or(FileName::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() == Type::String {
            return Some(Self::Image(Texture::Named(FileName::read(reader, json)?.into()), json.place()));
        }
        if !(1..=limits::PALETTE).contains(&reader.list(json)?.count()) {
            return reader.refuse(json, Code::BadValue, &format!("from 1 to {} colours", limits::PALETTE));
        }
        Some(Self::Colours(reader.items::<Colour>(json)))
    }

    fn write(palette: &Self) -> Option<String> {
        match palette {
            Self::Colours(colours) => Vec::<Colour>::write(colours),
            Self::Image(texture, _) => Texture::write(texture),
        }
    }
}
