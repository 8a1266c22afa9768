//! What the files say, with the defaults that depend on nothing else filled in.
//!
//! Names are not yet resolved and named files are not yet read: `scene::compile` does both.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};

pub use super::direction::*;
pub use super::staging::*;
use crate::anim::{Ease, Rest};
use crate::base::diagnostic::Fault;
use crate::base::picture::Size;
use crate::draw::Wrap;
use crate::json::{Located, Place};
use crate::scene::{Billboard, Lines, Marker, MaterialOverride, Scenery};

/// Stored sRGB, each channel in 0..=1.
pub type Colour = Vec3;

/// Something that is written in place or in a file of its own.
pub enum InlineOrFile<T> {
    Absent,
    Inline(Arc<T>),
    File(Located<String>),
    /// Given, but already reported as unreadable. Checks that need it are skipped.
    Broken,
}

#[derive(Default)]
pub struct Scene {
    pub world: World,
    pub camera: InlineOrFile<Camera>,
    pub actors: Vec<Object>,
    pub props: Vec<Object>,
    pub duration: Option<Located<f64>>,
    pub fps: Option<f64>,
    /// `None` if the field is left out, so that a set's lamps apply.
    pub lights: Option<Vec<Light>>,
    pub sets: Vec<Set>,
    pub markers: Vec<Marker>,
    pub subtitles: Subtitles,
    pub font: Option<Located<String>>,
    pub audio: Vec<Sound>,
    pub allow: Vec<Fault>,
    /// The whole scene, if it came from one file.
    pub place: Option<Place>,
}

// Deriving this would ask for `T: Clone`.
impl<T> Clone for InlineOrFile<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Absent => Self::Absent,
            Self::Inline(value) => Self::Inline(Arc::clone(value)),
            Self::File(name) => Self::File(name.clone()),
            Self::Broken => Self::Broken,
        }
    }
}

// Deriving this would ask for `T: Default`.
#[allow(clippy::derivable_impls)]
impl<T> Default for InlineOrFile<T> {
    fn default() -> Self {
        Self::Absent
    }
}

/// `None` is transparent.
pub type Background = Option<Colour>;

#[derive(Default)]
pub struct World {
    pub background: Option<Background>,
    /// The zenith, the horizon and the ground.
    pub sky: Option<[Colour; 3]>,
    pub ambient: Option<f64>,
    /// Points at the sun; never zero.
    pub sun: Option<DVec3>,
    /// From 0 to 1.
    pub sunlight: Option<f64>,
    pub fog: Option<Fog>,
}

#[derive(Clone, Copy)]
pub struct Fog {
    pub colour: Colour,
    pub start: f64,
    /// Not less than `start`.
    pub end: f64,
}

/// An actor, or a prop, which has no skeleton or animation.
#[derive(Default)]
pub struct Object {
    pub name: Option<String>,
    pub model: InlineOrFile<Model>,
    pub skeleton: InlineOrFile<Skeleton>,
    pub animation: InlineOrFile<Motion>,
    /// Motions that `animation` can name, beside the model's own.
    pub clips: Vec<(String, InlineOrFile<Motion>)>,
    pub bone_map: BoneMap,
    pub bind: Option<Bind>,
    pub texture: Option<Texture>,
    pub height: Option<Located<f64>>,
    pub hide: Vec<Located<String>>,
    pub position: PointOrMarker,
    /// Degrees.
    pub rotation: Option<DVec3>,
    /// Where `"anchor": "ground"` was asked for.
    pub anchor: Option<Place>,
    pub scenery: Scenery,
    /// For a prop of a set, from the level's space to the world.
    pub stage: Option<DAffine3>,
    pub scale: Option<DVec3>,
    pub path: Path,
    pub attach: Option<Located<String>>,
    pub acting: Acting,
    /// Its radius, or zero to fit the model.
    pub shadow: Option<f64>,
    pub finish: MaterialOverride,
    pub billboard: Option<Billboard>,
    pub allow: Vec<Fault>,
    /// `None` for the actor that is put together from separate files.
    pub place: Option<Place>,
}

/// Pairs of a motion's bone and the skeleton's bone that it moves, if any.
pub type BoneMap = Vec<(Located<String>, Option<Located<String>>)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bind {
    Nearest,
    Heat,
}

#[derive(Clone)]
pub enum Texture {
    /// A data URL or a file name.
    Named(Arc<Located<String>>),
    /// An image given as an input of its own.
    Input(std::path::PathBuf),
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

/// All that a model or motion file from another tool holds.
pub struct Asset {
    pub model: Arc<Model>,
    pub skeleton: Option<Arc<Skeleton>>,
    /// Each has a name, and no two the same.
    pub clips: Vec<Arc<Motion>>,
    /// The file has no faces, and `model` only shows its bones.
    pub is_stick_figure: bool,
}

#[derive(Default)]
pub struct Model {
    pub name: Option<String>,
    pub vertices: Vec<DVec3>,
    /// How many of `vertices`, at the end, were made for `parts`. Lists that the author writes leave those out.
    pub part_vertices: usize,
    /// One for each vertex, or empty.
    pub vertex_colours: Vec<Colour>,
    pub meshes: Vec<Mesh>,
    pub morphs: Vec<Morph>,
    pub billboard: Option<Billboard>,
    pub strokes: Option<Arc<Lines>>,
    pub place: Option<Place>,
}

impl Model {
    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.corners.len() - 2 * mesh.faces.len()).sum()
    }
}

/// Those of a model's faces that share a name, a look and a way of being bound.
#[derive(Clone, Default)]
pub struct Mesh {
    pub name: Option<String>,
    /// Every face's corners, one face after another. Each is a valid index into the model's `vertices`.
    pub corners: Vec<u32>,
    /// One for each of `corners`, with (0, 0) at the bottom left; or empty.
    pub corner_uvs: Vec<Vec2>,
    pub faces: Vec<Face>,
    pub colour: Option<Colour>,
    pub texture: Option<Texture>,
    /// Texels with less alpha are holes. `None` is a half.
    pub alpha_cutoff: Option<f32>,
    pub wrap: [Wrap; 2],
    pub double_sided: bool,
    pub finish: MaterialOverride,
    /// The bone that carries it whole, whatever the weights say.
    pub bone: Option<Located<String>>,
    pub inverse_binds: InverseBinds,
    /// The list of faces, if that was written out.
    pub place: Option<Place>,
}

/// From a mesh's vertices to the space of each bone that it was not bound to at rest.
pub type InverseBinds = Vec<(Located<String>, DAffine3)>;

pub struct Morph {
    pub name: String,
    /// Where no motion gives one.
    pub weight: f64,
    /// Valid indices into the model's `vertices`, and how far each moves at a weight of one.
    pub offsets: Vec<(u32, DVec3)>,
}

#[derive(Clone)]
pub struct Face {
    /// Three or more of the mesh's `corners`.
    pub corners: std::ops::Range<usize>,
    pub colour: Option<Colour>,
}

pub struct Skeleton {
    pub bones: Vec<Bone>,
    pub weights: Option<Located<Weights>>,
}

impl Skeleton {
    /// Whether it came from another tool, at first or second hand.
    pub fn is_imported(&self) -> bool {
        self.bones.iter().any(|bone| matches!(bone.rest, Rest::Local(_)))
    }
}

pub struct Bone {
    pub name: Located<String>,
    pub parent: Option<Located<String>>,
    pub rest: Rest,
    /// Model space.
    pub tail: Option<DVec3>,
}

#[derive(Default)]
pub struct Weights {
    /// Each distinct bone name, where it first appears.
    pub names: Vec<Located<String>>,
    /// Pairs of an index into `names` and a weight above zero, one vertex after another.
    pub pairs: Vec<(usize, f64)>,
    /// Where each vertex's pairs end.
    pub ends: Vec<usize>,
}

pub struct Motion {
    pub name: Option<String>,
    pub duration: Option<f64>,
    pub looping: bool,
    pub ease: Ease,
    pub space: Space,
    /// The skeleton that it was made for, which lets it be retargeted to another.
    pub skeleton: InlineOrFile<Skeleton>,
    pub tracks: Vec<Track>,
    pub morphs: Vec<(Located<String>, Keys<f64>)>,
    /// For each of `morphs`, or empty.
    pub morph_eases: Vec<Eases>,
}

impl Motion {
    /// Its `duration`, or else the time of its last key.
    pub fn length(&self) -> f64 {
        let morphs = self.morphs.iter().flat_map(|(_, keys)| keys).map(|key| key.0);
        let last =
            || self.tracks.iter().flat_map(|track| track.curves.times()).chain(morphs).fold(0.0, f64::max);
        self.duration.unwrap_or_else(last)
    }
}

/// What a motion's keys are measured in.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Space {
    /// Changes from rest, along the model's axes.
    #[default]
    Model,
    /// The bone's whole transform, relative to its parent.
    Local,
}

/// Times and values, in any order.
pub type Keys<V> = Vec<(f64, V)>;
/// Of the keys that have their own.
pub type Eases = Keys<Ease>;

pub struct Track {
    pub bone: Located<String>,
    pub curves: Curves,
    /// For the mirror image of another track, the share of the cycle by which it comes later, in 0..=1.
    pub phase: Option<f64>,
}

#[derive(Default)]
pub struct Curves {
    /// Degrees. Empty if `quat` is not.
    pub rot: Keys<DVec3>,
    /// Of unit length.
    pub quat: Keys<DQuat>,
    pub pos: Keys<DVec3>,
    pub scale: Keys<DVec3>,
    pub eases: Eases,
}

impl Curves {
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let vectors = [&self.rot, &self.pos, &self.scale].into_iter().flatten();
        vectors.map(|key| key.0).chain(self.quat.iter().map(|key| key.0))
    }
}

#[derive(Clone, Default)]
pub struct Camera {
    pub fov: Option<f64>,
    pub near: Option<f64>,
    pub ortho: Option<f64>,
    pub size: Option<Size>,
    pub ease: Ease,
    pub style: Style,
    pub keys: Vec<CameraKey>,
}

#[derive(Clone, Default)]
pub struct Style {
    pub resolution: Option<Size>,
    pub nearest: Option<bool>,
    pub vertex_snap: Option<bool>,
    pub is_ps1: bool,
    pub affine: Option<bool>,
    pub colour_depth: Option<u32>,
    pub dither: Option<bool>,
    pub palette: Option<Palette>,
    pub outline: Option<Colour>,
    pub pose_rate: Option<f64>,
    pub background: Option<Located<Background>>,
    pub fog: Option<Located<Fog>>,
}

#[derive(Clone)]
pub struct CameraKey {
    pub t: f64,
    pub pos: Option<PointOrMarker>,
    pub look: Option<Target>,
    pub fov: Option<f64>,
    pub ease: Option<Ease>,
    pub cut: bool,
    pub roll: Option<f64>,
    pub shake: Option<f64>,
    pub follow: Option<Located<String>>,
    pub fade: Option<f64>,
    pub place: Place,
}

#[derive(Clone)]
pub enum Target {
    Point(DVec3),
    Name(Located<String>),
}
