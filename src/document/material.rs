//! How surfaces look: the fields that objects, models, meshes and parts share, textures and flipbooks.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;

use super::field::*;
use super::time::{FilmTime, NamedTime};
use crate::base::diagnostic::{Code, Finding};
use crate::draw::BlendMode;
use crate::json::{Json, Located, writer};
use crate::scene::{Billboard, MaterialOverride, Solidity};

record! {
    /// The fields of any surface.
    impl MaterialOverride {
        /// Whether the surface ignores all light and keeps its colour, apart from fog. The default is `false`.
        "unlit" => unlit: Option<bool>,
        /// How opaque the surface is. Translucent meshes are drawn last, from far to near, each as a whole. The default
        /// is `1`.
        "opacity" => opacity: Option<Single<Share>>,
        /// Whether the surface is lit face by face, or smoothly across its faces. The default is `flat`.
        "shading" => smooth: Option<IsSmooth>,
        /// Whether the surface is a floor to stand on and a wall that nobody should walk through. `floor` makes it only
        /// a floor. The default is `false`.
        "solid" => solid: Option<Solidity>,
        /// With `add`, the surface's colour is added to what is behind it. With `alpha`, its texture's partial alpha is used,
        /// and not only its holes. The default is `normal`.
        "blend" => blend: Option<BlendMode>,
        /// Moves the texture by this much in each second, and repeats it. The default is `[0, 0]`.
        "scroll" => scroll: Option<Vec2>,
        /// Whether the surface casts shadows. The default is `true`, unless it is unlit, additive or has an `opacity` under 1.
        "castShadow" => casts_shadow: Option<bool>,
    }
}

pub struct IsSmooth;

words!(IsSmooth => bool: [("flat", false), ("smooth", true)]);
words!(BlendMode => BlendMode: [("normal", BlendMode::Normal), ("alpha", BlendMode::Alpha), ("add", BlendMode::Add)]);
words!(Solidity => Solidity: [("true", Solidity::Full), ("floor", Solidity::Floor), ("false", Solidity::None)]);
words!(Billboard => Billboard: [("true", Billboard::Facing), ("upright", Billboard::Upright), ("false", Billboard::Off)]);

record! {
    /// A flipbook shows one cell of a texture at a time, and UVs from 0 to 1 span that cell. Cells are numbered from 0,
    /// along each row from the top left.
    pub struct Flipbook as "flipbook" {
        /// The number of cells across the texture, and the number down it.
        "grid" => grid: CellGrid,
        /// Shows this many cells in each second, in order and without end.
        "fps" => fps: Option<FrameRate>,
        /// Each key shows one cell from its time on. They take the place of `fps`.
        "keys" => keys: Keyed<FlipbookKey>,
        /// In an actor's or prop's flipbook, the name of the only mesh or part that shows it. The default is all of them.
        "mesh" => mesh: Option<Located<String>>,
        place: Here,
    }
    check check_flipbook;
}

record! {
    /// A flipbook key says which cell shows, until the next key.
    pub struct FlipbookKey as "flipbookKey" {
        /// The key's time in the film, in seconds. Only the first key may leave it out.
        "t" => t: FilmTime = 0.0,
        /// The number of the cell.
        "frame" => cell: Located<CellNumber>,
    }
}

fn check_flipbook(flipbook: &mut Flipbook, reader: &mut Reader, members: &Members) {
    if let Some(fps) = members.get("fps").filter(|_| !flipbook.keys.is_empty()) {
        let finding = Finding::warning(Code::UnknownField, "is ignored, because the flipbook has `keys`");
        reader.report.add_for_field(finding, &fps);
    }
    let [columns, rows] = flipbook.grid;
    let last = columns * rows - 1;
    for key in flipbook.keys.extract_if(.., |key| key.cell.value > last) {
        let message = format!("is {}, but the last cell of the `grid` is {last}", key.cell.value);
        let finding = Finding::error(Code::BadValue, message).help("cells are numbered from 0");
        reader.report.add_for_field(finding, &key.cell.place);
    }
}

/// The most cells across a flipbook, or down it.
const GRID_SIDE: u32 = 256;

pub type CellNumber = Whole<0, { GRID_SIDE * GRID_SIDE - 1 }>;
pub type CellsAlongSide = Whole<1, GRID_SIDE>;

/// A flipbook's columns and rows.
pub struct CellGrid;

impl Value for CellGrid {
    type Output = [u32; 2];

    fn shape() -> Shape {
        CellsAlongSide::shape().times(2).titled("[columns, rows]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<[u32; 2]> {
        let sides = reader.tuple::<2>(json, "`[columns, rows]`")?;
        let [columns, rows] = sides.map(|json| CellsAlongSide::read(reader, json));
        Some([columns?, rows?])
    }

    fn write(grid: &[u32; 2]) -> Option<String> {
        Some(writer::numbers(*grid))
    }
}

/// The flipbook of a model, a mesh, a part or an emitter, which knows nothing of the film's beats.
pub struct ModelFlipbook;

impl Value for ModelFlipbook {
    type Output = Arc<Flipbook>;

    fn shape() -> Shape {
        Flipbook::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Arc<Flipbook>> {
        let flipbook = Flipbook::read(reader, json)?;
        let problem = if flipbook.mesh.is_some() {
            "names a `mesh`"
        } else if flipbook.keys.iter().any(|key| NamedTime::is_placeholder(key.t)) {
            "has a named time"
        } else {
            return Some(flipbook.into());
        };
        let finding =
            Finding::error(Code::BadValue, format!("{problem}, but is inside a model or an emitter"));
        reader.report.add_for_field(finding.help("only the `flipbook` of an actor or prop may"), &json);
        None
    }

    fn write(flipbook: &Arc<Flipbook>) -> Option<String> {
        Flipbook::write(flipbook)
    }
}

#[derive(Clone)]
pub enum Texture {
    /// A data URL or a file name.
    Named(Arc<Located<String>>),
    /// An image given as an input of its own.
    Input(PathBuf),
    /// One that another tool's model asks for. If it cannot be had, the model is drawn without it.
    Imported(Arc<Located<Image>>),
}

pub enum Image {
    /// The names under which it may be found. The first is the one that was written.
    File(Vec<String>),
    Embedded {
        name: String,
        bytes: Vec<u8>,
    },
}

/// A scene file can hold only a `Named` texture, so no other is written.
impl Value for Texture {
    type Output = Self;

    fn shape() -> Shape {
        FileName::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        Located::<Name>::read(reader, json).map(|name| Self::Named(name.into()))
    }

    fn write(texture: &Self) -> Option<String> {
        match texture {
            Self::Named(name) => FileName::write(name),
            Self::Input(_) | Self::Imported(_) => None,
        }
    }
}
