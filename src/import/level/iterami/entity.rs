//! An iterami entity: one list of vertices, drawn in one of WebGL's modes.

use glam::{DVec2, DVec3, DVec4};

use super::Revision;
use crate::import::ImportResult;
use crate::import::level::dialect::Value;
use crate::json::Place;

#[derive(Clone, Copy, PartialEq)]
pub enum DrawMode {
    TriangleFan,
    TriangleStrip,
    Triangles,
    Lines,
    LineStrip,
    LineLoop,
    Points,
}

impl DrawMode {
    pub fn of(owner: Value, default: Self) -> ImportResult<Self> {
        let Some(mode) = owner.optional("draw-mode") else { return Ok(default) };
        Ok(match mode.text()?.to_ascii_uppercase().as_str() {
            "TRIANGLE_FAN" => Self::TriangleFan,
            "TRIANGLE_STRIP" => Self::TriangleStrip,
            "TRIANGLES" => Self::Triangles,
            "LINES" => Self::Lines,
            "LINE_STRIP" => Self::LineStrip,
            "LINE_LOOP" => Self::LineLoop,
            "POINTS" => Self::Points,
            _ => return mode.refuse("one of WebGL's seven modes, such as `TRIANGLES` or `LINE_STRIP`"),
        })
    }

    /// The triangles that `count` vertices make, counter-clockwise from the front.
    pub fn triangles(self, count: usize) -> Vec<[usize; 3]> {
        match self {
            Self::TriangleFan => (2..count).map(|i| [0, i - 1, i]).collect(),
            Self::TriangleStrip => {
                (2..count).map(|i| if i % 2 == 0 { [i - 2, i - 1, i] } else { [i - 1, i - 2, i] }).collect()
            }
            Self::Triangles => (2..count).step_by(3).map(|i| [i - 2, i - 1, i]).collect(),
            _ => Vec::new(),
        }
    }

    /// The lines that `count` vertices make. A point is a line from itself to itself.
    pub fn lines(self, count: usize) -> Vec<[usize; 2]> {
        match self {
            Self::Lines => (1..count).step_by(2).map(|i| [i - 1, i]).collect(),
            Self::LineStrip => (1..count).map(|i| [i - 1, i]).collect(),
            Self::LineLoop => (0..count).map(|i| [i, (i + 1) % count]).collect(),
            Self::Points => (0..count).map(|i| [i, i]).collect(),
            _ => Vec::new(),
        }
    }
}

/// How a particle crosses its box, and wraps to the other side.
#[derive(Clone, Copy)]
pub struct Drift {
    /// In units a second.
    pub velocity: DVec3,
    /// The time at which it first wraps, in seconds.
    pub first_wrap: f64,
    /// The seconds from one wrap to the next.
    pub period: f64,
}

/// Lengths are in the level's units, and angles in degrees.
#[derive(Clone)]
pub struct Entity {
    pub id: String,
    /// The index of the character that carries it.
    pub character: usize,
    pub place: Place,
    /// In that character's space.
    pub offset: DVec3,
    pub rotation: DVec3,
    /// For each tick.
    pub spin: DVec3,
    pub scale: DVec3,
    pub drift: Option<Drift>,
    pub vertices: Vec<DVec3>,
    /// Red, green, blue and alpha. A vertex past the end takes the first.
    pub colours: Vec<DVec4>,
    pub mode: DrawMode,
    pub texture: Option<String>,
    pub is_texture_animated: bool,
    /// Multiplies the UVs.
    texture_repeat: DVec2,
    /// U and V for each vertex in turn, from the image's top left. They go round again for further vertices.
    uvs: Vec<f64>,
    pub alpha: f64,
    /// In pixels, at a distance of one unit.
    pub point_size: f64,
    pub draw_range: Option<f64>,
    pub is_billboard: bool,
    pub is_drawn: bool,
    pub collides: bool,
    pub is_sky: bool,
    revision: Revision,
}

impl Entity {
    /// With the game's defaults.
    pub fn new(character: usize, place: Place, revision: Revision) -> Self {
        Self {
            id: String::new(),
            character,
            place,
            offset: DVec3::ZERO,
            rotation: DVec3::ZERO,
            spin: DVec3::ZERO,
            scale: DVec3::ONE,
            drift: None,
            vertices: Vec::new(),
            colours: Vec::new(),
            mode: DrawMode::TriangleFan,
            texture: None,
            is_texture_animated: false,
            texture_repeat: DVec2::ONE,
            uvs: vec![1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
            alpha: 1.0,
            point_size: if revision == Revision::Earlier { 500.0 } else { 0.0 },
            draw_range: None,
            is_billboard: false,
            is_drawn: true,
            collides: true,
            is_sky: false,
            revision,
        }
    }

    /// With the properties that are `written` in place of those that it has.
    pub fn with(self, written: Value) -> ImportResult<Self> {
        let repeat = |axis| written.axis(&["texture-repeat-*", "texture-*"], axis);
        Ok(Self {
            offset: written.axes_or(&["attach-*"], self.offset)?,
            rotation: written.axes_or(&["rotate-*"], self.rotation)?,
            spin: written.axes_or(&["change-rotate-*"], self.spin)?,
            scale: match self.revision {
                Revision::Earlier => self.scale,
                Revision::Later => written.axes_or(&["scale-*"], self.scale)?,
            },
            vertices: written.optional("vertices").map_or(Ok(self.vertices), read_vertices)?,
            colours: written.optional("vertex-colors").map_or(Ok(self.colours), read_colours)?,
            mode: DrawMode::of(written, self.mode)?,
            texture: written
                .optional_text("texture-id")?
                .or(written.optional_text("texture")?)
                .or(self.texture),
            is_texture_animated: written.flag_or("texture-animated", self.is_texture_animated)?,
            texture_repeat: DVec2::new(
                repeat("x")?.unwrap_or(self.texture_repeat.x),
                repeat("y")?.unwrap_or(self.texture_repeat.y),
            ),
            uvs: written.optional("texture-align").map_or(Ok(self.uvs), read_uvs)?,
            alpha: written.number_or("alpha", self.alpha)?,
            point_size: written.number_or("point-size", self.point_size)?,
            draw_range: written.optional_number("draw-range")?.or(self.draw_range),
            is_billboard: written.flag_or("billboard", self.is_billboard)?,
            is_drawn: written.flag_or("draw", self.is_drawn)?,
            collides: written.flag_or("collision", self.collides)?,
            is_sky: self.is_sky || is_in_skybox(written)?,
            ..self
        })
    }

    /// The bytes that it holds besides its vertices and a colour for each.
    pub fn other_bytes(&self) -> usize {
        let spare_colours = self.colours.len().saturating_sub(self.vertices.len());
        let texts = self.id.len() + self.texture.as_ref().map_or(0, String::len);
        texts + size_of_val(&self.uvs[..]) + spare_colours * size_of::<DVec4>()
    }

    /// From the image's top left.
    pub fn uv(&self, vertex: usize) -> DVec2 {
        let (pairs, _) = self.uvs.as_chunks();
        if pairs.is_empty() {
            return DVec2::ZERO;
        }
        DVec2::from_array(pairs[vertex % pairs.len()]) * self.texture_repeat
    }

    pub fn colour(&self, vertex: usize) -> DVec4 {
        self.colours.get(vertex).or(self.colours.first()).copied().unwrap_or(DVec4::ONE)
    }
}

pub fn is_in_skybox(owner: Value) -> ImportResult<bool> {
    Ok(owner.texts("groups")?.iter().any(|group| group.eq_ignore_ascii_case("skybox")))
}

/// One list of red, green, blue and alpha, again and again. The last alpha may be left out.
pub fn read_colours(list: Value) -> ImportResult<Vec<DVec4>> {
    let colour = |channels: &[f64]| match *channels {
        [r, g, b] => Ok(DVec4::new(r, g, b, 1.0)),
        [r, g, b, a] => Ok(DVec4::new(r, g, b, a)),
        _ => list.refuse("four numbers for each colour"),
    };
    list.numbers()?.chunks(4).map(colour).collect()
}

fn read_vertices(list: Value) -> ImportResult<Vec<DVec3>> {
    match list.numbers()?.as_chunks() {
        (points, []) => Ok(points.iter().copied().map(DVec3::from_array).collect()),
        _ => list.refuse("three numbers for each vertex"),
    }
}

/// A list of numbers, or text with a digit for each.
fn read_uvs(written: Value) -> ImportResult<Vec<f64>> {
    let Ok(digits) = written.text() else { return written.numbers() };
    let numbers: Option<_> = digits.chars().map(|digit| digit.to_digit(10).map(f64::from)).collect();
    numbers.map_or_else(|| written.refuse("digits"), Ok)
}
