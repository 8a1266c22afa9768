//! What the files say, with the defaults that depend on nothing else filled in.
//!
//! Names are not yet resolved and named files are not yet read: `scene::compile` does both.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::Place;
use crate::picture::Size;
use crate::rig::Ease;

/// Stored sRGB, each channel in 0..=1.
pub type Colour = Vec3;

/// A value that a later check may have to point at.
#[derive(Clone)]
pub struct Placed<T> {
    pub value: T,
    pub place: Place,
}

/// Something that is written in place or in a file of its own.
pub enum Part<T> {
    Absent,
    Inline(Arc<T>),
    File(Placed<String>),
    /// Given, but already reported as unreadable. Checks that need it are skipped.
    Broken,
}

#[derive(Default)]
pub struct Scene {
    pub world: World,
    pub camera: Part<Camera>,
    pub actors: Vec<Object>,
    pub props: Vec<Object>,
    pub duration: Option<Placed<f64>>,
    pub fps: Option<f64>,
    /// The whole scene, if it came from one file.
    pub place: Option<Place>,
}

// Deriving this would ask for `T: Default`.
#[allow(clippy::derivable_impls)]
impl<T> Default for Part<T> {
    fn default() -> Self {
        Self::Absent
    }
}

#[derive(Default)]
pub struct World {
    pub background: Option<Colour>,
    pub ambient: Option<f64>,
    /// Points at the sun; never zero.
    pub sun: Option<DVec3>,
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
    pub model: Part<Model>,
    pub skeleton: Part<Skeleton>,
    pub animation: Part<Motion>,
    pub texture: Option<Texture>,
    pub position: DVec3,
    /// Degrees.
    pub rotation: DVec3,
    pub scale: Option<DVec3>,
    pub path: Vec<PathKey>,
    /// `None` for the actor that is put together from separate files.
    pub place: Option<Place>,
}

pub enum Texture {
    /// A data URL or a file name.
    Named(Placed<String>),
    /// An image given as an input of its own.
    Input(std::path::PathBuf),
}

pub struct PathKey {
    pub t: f64,
    pub pos: Option<DVec3>,
    pub rot_y: Option<f64>,
}

#[derive(Default)]
pub struct Model {
    pub name: Option<String>,
    pub vertices: Vec<DVec3>,
    /// Every face's corners, one face after another. Each is a valid index into `vertices`.
    pub corners: Vec<u32>,
    /// One for each of `corners`, with (0, 0) at the bottom left; or empty.
    pub corner_uvs: Vec<Vec2>,
    pub faces: Vec<Face>,
    pub colour: Option<Colour>,
    pub repeat: bool,
    pub double_sided: bool,
    pub place: Option<Place>,
}

pub struct Face {
    /// Three or more of the model's `corners`.
    pub corners: std::ops::Range<usize>,
    pub colour: Option<Colour>,
}

pub struct Skeleton {
    pub bones: Vec<Bone>,
    pub weights: Option<Placed<Weights>>,
}

pub struct Bone {
    pub name: Placed<String>,
    pub parent: Option<Placed<String>>,
    /// Model space.
    pub head: DVec3,
    pub tail: Option<DVec3>,
}

#[derive(Default)]
pub struct Weights {
    /// Each distinct bone name, where it first appears.
    pub names: Vec<Placed<String>>,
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
    pub tracks: Vec<Track>,
}

pub struct Track {
    pub bone: Placed<String>,
    pub keys: Vec<TrackKey>,
}

pub struct TrackKey {
    pub t: f64,
    pub rot: Option<DVec3>,
    pub pos: Option<DVec3>,
    pub scale: Option<DVec3>,
}

#[derive(Default)]
pub struct Camera {
    pub fov: Option<f64>,
    pub near: Option<f64>,
    pub size: Option<Size>,
    pub ease: Ease,
    pub style: Style,
    pub keys: Vec<CameraKey>,
}

#[derive(Default)]
pub struct Style {
    pub resolution: Option<Size>,
    pub nearest: Option<bool>,
    pub vertex_snap: Option<bool>,
    pub background: Option<Placed<Colour>>,
    pub fog: Option<Placed<Fog>>,
}

pub struct CameraKey {
    pub t: f64,
    pub pos: Option<DVec3>,
    pub look: Option<Look>,
    pub fov: Option<f64>,
}

pub enum Look {
    Point(DVec3),
    Name(Placed<String>),
}
