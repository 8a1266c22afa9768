//! An iterami entity: one list of vertices, drawn in one of WebGL's modes.

use glam::{DVec2, DVec3, DVec4};

use crate::import::ImportResult;
use crate::import::level::dialect::Value;
use crate::json::Place;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Fan,
    Strip,
    Triangles,
    Lines,
    LineStrip,
    LineLoop,
    Points,
}

impl Mode {
    pub fn of(owner: Value, default: Self) -> ImportResult<Self> {
        let Some(mode) = owner.optional("draw-mode") else { return Ok(default) };
        Ok(match mode.text()?.as_str() {
            "TRIANGLE_FAN" => Self::Fan,
            "TRIANGLE_STRIP" => Self::Strip,
            "TRIANGLES" => Self::Triangles,
            "LINES" => Self::Lines,
            "LINE_STRIP" => Self::LineStrip,
            "LINE_LOOP" => Self::LineLoop,
            "POINTS" => Self::Points,
            _ => return mode.refuse("one of WebGL's seven modes, such as `TRIANGLES` or `LINE_STRIP`"),
        })
    }

    /// Of `count` vertices, counter-clockwise from the front.
    pub fn triangles(self, count: usize) -> Vec<[usize; 3]> {
        match self {
            Self::Fan => (2..count).map(|i| [0, i - 1, i]).collect(),
            Self::Strip => {
                (2..count).map(|i| if i % 2 == 0 { [i - 2, i - 1, i] } else { [i - 1, i - 2, i] }).collect()
            }
            Self::Triangles => (2..count).step_by(3).map(|i| [i - 2, i - 1, i]).collect(),
            _ => Vec::new(),
        }
    }

    /// A point is a line from itself to itself.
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

/// A particle's move in each second, and the seconds until it wraps and between wraps.
#[derive(Clone, Copy)]
pub struct Drift {
    pub velocity: DVec3,
    pub first: f64,
    pub period: f64,
}

#[derive(Clone)]
pub struct Entity {
    pub id: String,
    pub character: usize,
    pub place: Place,
    pub offset: DVec3,
    pub rotation: DVec3,
    /// Degrees a tick.
    pub spin: DVec3,
    pub scale: DVec3,
    pub drift: Option<Drift>,
    pub vertices: Vec<DVec3>,
    /// A vertex past the end takes the first.
    pub colours: Vec<DVec4>,
    pub mode: Mode,
    pub texture: Option<String>,
    pub repeat: DVec2,
    pub align: Vec<f64>,
    pub alpha: f64,
    pub point_size: f64,
    pub range: Option<f64>,
    pub is_billboard: bool,
    pub is_drawn: bool,
    pub collides: bool,
    pub is_sky: bool,
    pub has_underscores: bool,
}

/// Lists of red, green, blue and alpha. A last alpha may be left out.
pub fn colours(list: Value) -> ImportResult<Vec<DVec4>> {
    let colour = |own: &[f64]| match *own {
        [r, g, b] => Ok(DVec4::new(r, g, b, 1.0)),
        [r, g, b, a] => Ok(DVec4::new(r, g, b, a)),
        _ => list.refuse("four numbers for each colour"),
    };
    list.numbers()?.chunks(4).map(colour).collect()
}

impl Entity {
    pub fn new(character: usize, place: Place, has_underscores: bool) -> Self {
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
            mode: Mode::Fan,
            texture: None,
            repeat: DVec2::ONE,
            align: vec![1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
            alpha: 1.0,
            point_size: if has_underscores { 0.0 } else { 500.0 },
            range: None,
            is_billboard: false,
            is_drawn: true,
            collides: true,
            is_sky: false,
            has_underscores,
        }
    }

    /// With the properties that are written there in place of its own.
    pub fn with(self, own: Value) -> ImportResult<Self> {
        let vertices = own.optional("vertices").map(|list| match list.numbers()?.as_chunks() {
            (points, []) => Ok(points.iter().copied().map(DVec3::from_array).collect()),
            _ => list.refuse("three numbers for each vertex"),
        });
        let align = own.optional("texture-align").map(|align| match align.text() {
            Ok(digits) => digits
                .chars()
                .map(|digit| digit.to_digit(10).map(f64::from))
                .collect::<Option<_>>()
                .map_or_else(|| align.refuse("digits"), Ok),
            Err(_) => align.numbers(),
        });
        let repeat = |axis: &str, default: f64| {
            own.axis(&["texture-repeat-*", "texture-*"], axis).map(|own| own.unwrap_or(default))
        };
        Ok(Self {
            offset: own.axes_or(&["attach-*"], self.offset)?,
            rotation: own.axes_or(&["rotate-*"], self.rotation)?,
            spin: own.axes_or(&["change-rotate-*"], self.spin)?,
            scale: if self.has_underscores { own.axes_or(&["scale-*"], self.scale)? } else { self.scale },
            vertices: vertices.transpose()?.unwrap_or(self.vertices),
            colours: own.optional("vertex-colors").map(colours).transpose()?.unwrap_or(self.colours),
            mode: Mode::of(own, self.mode)?,
            texture: own.optional_text("texture-id")?.or(own.optional_text("texture")?).or(self.texture),
            repeat: DVec2::new(repeat("x", self.repeat.x)?, repeat("y", self.repeat.y)?),
            align: align.transpose()?.unwrap_or(self.align),
            alpha: own.number_or("alpha", self.alpha)?,
            point_size: own.number_or("point-size", self.point_size)?,
            range: own.optional_number("draw-range")?.or(self.range),
            is_billboard: own.flag_or("billboard", self.is_billboard)?,
            is_drawn: own.flag_or("draw", self.is_drawn)?,
            collides: own.flag_or("collision", self.collides)?,
            is_sky: self.is_sky || own.texts("groups")?.iter().any(|group| group == "skybox"),
            ..self
        })
    }

    /// From the image's top left. The pairs go round again for further vertices.
    pub fn uv(&self, vertex: usize) -> DVec2 {
        let pairs = self.align.as_chunks().0;
        pairs
            .get(vertex % pairs.len().max(1))
            .map_or(DVec2::ZERO, |&pair| DVec2::from_array(pair) * self.repeat)
    }

    pub fn colour(&self, vertex: usize) -> DVec4 {
        self.colours.get(vertex).or(self.colours.first()).copied().unwrap_or(DVec4::ONE)
    }
}
