//! The document's types for directing: what actors do and when, lights, words and sound.

use glam::DVec3;

use super::Place;
use super::document::{Colour, Eases, Keys, Look, Motion, Part, Placed, Solidity, Spot, Texture};
pub use crate::draw::Row;
use crate::rig::Window;

/// An entry of `play`.
pub struct Cue {
    pub window: Window,
    pub clip: Part<Motion>,
    pub offset: f64,
    /// `None` is `auto`.
    pub speed: Option<f64>,
    pub looping: Option<bool>,
    pub root_motion: Option<bool>,
    pub mask: Vec<Placed<String>>,
    pub adds: bool,
    pub place: Place,
}

/// An entry of `aim` or `reach`.
pub struct Pointing {
    pub window: Window,
    pub bone: Placed<String>,
    pub target: Look,
}

#[derive(Default)]
pub struct Acting {
    pub play: Vec<Cue>,
    pub aim: Vec<Pointing>,
    pub reach: Vec<Pointing>,
    /// Where it was asked for.
    pub plant: Option<Place>,
    pub footsteps: Option<Sound>,
}

#[derive(Default)]
pub struct Path {
    pub pos: Keys<Spot>,
    /// `None` is `auto`.
    pub rot_y: Keys<Option<f64>>,
    pub rot: Keys<DVec3>,
    pub scale: Keys<DVec3>,
    pub visible: Keys<bool>,
    pub eases: Eases,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Billboard {
    Off,
    Facing,
    /// It turns about Y alone.
    Upright,
}

/// How a surface takes light, and feet. A mesh, a model, and an actor or prop may each give these; the outermost wins.
#[derive(Clone, Copy, Default)]
pub struct Finish {
    pub unlit: Option<bool>,
    pub opacity: Option<f32>,
    pub smooth: Option<bool>,
    pub solid: Option<Solidity>,
}

impl Finish {
    pub fn or(self, inner: Self) -> Self {
        Self {
            unlit: self.unlit.or(inner.unlit),
            opacity: self.opacity.or(inner.opacity),
            smooth: self.smooth.or(inner.smooth),
            solid: self.solid.or(inner.solid),
        }
    }
}

/// The light's own fields come first, as a key at the start of time.
#[derive(Default)]
pub struct Light {
    pub is_spot: bool,
    pub attach: Option<Placed<String>>,
    pub flicker: f64,
    pub own: LightKey,
    pub keys: Vec<LightKey>,
    pub eases: Eases,
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct LightKey {
    pub t: f64,
    pub pos: Option<Spot>,
    pub look: Option<Look>,
    pub colour: Option<Colour>,
    pub intensity: Option<f64>,
    pub range: Option<f64>,
    pub angle: Option<f64>,
}

pub struct Subtitle {
    pub t: f64,
    pub until: Option<f64>,
    pub text: Placed<String>,
    pub colour: Option<Colour>,
    pub row: Row,
}

#[derive(Default)]
pub enum Subtitles {
    #[default]
    None,
    List(Vec<Subtitle>),
    /// An SRT file.
    File(Placed<String>),
}

pub struct Sound {
    pub file: Placed<String>,
    pub window: Window,
    pub gain: f64,
    pub looping: bool,
    /// With either of these, it is quieter the further it is from the camera.
    pub attach: Option<Placed<String>>,
    pub pos: Option<Spot>,
}

#[derive(Clone)]
pub enum Palette {
    Colours(Vec<Colour>),
    Image(Texture, Place),
}
