//! The document's types for directing: what actors do and when, lights, words and sound.

use glam::DVec3;

use super::{Colour, Eases, InlineOrFile, Keys, Motion, PointOrMarker, Target, Texture};
use crate::anim::FadeSpan;
pub use crate::draw::Row;
use crate::json::{Located, Place};

/// An entry of `play`.
pub struct Cue {
    pub window: FadeSpan,
    pub clip: InlineOrFile<Motion>,
    pub offset: f64,
    /// `None` is `auto`.
    pub speed: Option<f64>,
    pub looping: Option<bool>,
    pub root_motion: Option<bool>,
    pub mask: Vec<Located<String>>,
    pub adds: bool,
    pub place: Place,
}

/// An entry of `aim` or `reach`.
pub struct Constraint {
    pub window: FadeSpan,
    pub bone: Located<String>,
    pub target: Target,
}

#[derive(Default)]
pub struct Acting {
    pub play: Vec<Cue>,
    pub aim: Vec<Constraint>,
    pub reach: Vec<Constraint>,
    /// Where it was asked for.
    pub plant: Option<Place>,
    pub footsteps: Option<Sound>,
}

#[derive(Default)]
pub struct Path {
    pub pos: Keys<PointOrMarker>,
    /// `None` is `auto`.
    pub rot_y: Keys<Option<f64>>,
    pub rot: Keys<DVec3>,
    pub scale: Keys<DVec3>,
    pub visible: Keys<bool>,
    pub eases: Eases,
}

/// The light's own fields come first, as a key at the start of time.
#[derive(Default)]
pub struct Light {
    pub is_spot: bool,
    pub attach: Option<Located<String>>,
    pub flicker: f64,
    pub own: LightKey,
    pub keys: Vec<LightKey>,
    pub eases: Eases,
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct LightKey {
    pub t: f64,
    pub pos: Option<PointOrMarker>,
    pub look: Option<Target>,
    pub colour: Option<Colour>,
    pub intensity: Option<f64>,
    pub range: Option<f64>,
    pub angle: Option<f64>,
}

pub struct Subtitle {
    pub t: f64,
    pub until: Option<f64>,
    pub text: Located<String>,
    pub colour: Option<Colour>,
    pub row: Row,
}

#[derive(Default)]
pub enum Subtitles {
    #[default]
    None,
    List(Vec<Subtitle>),
    /// An SRT file.
    File(Located<String>),
}

pub struct Sound {
    pub file: Located<String>,
    pub window: FadeSpan,
    pub gain: f64,
    pub looping: bool,
    /// With either of these, it is quieter the further it is from the camera.
    pub attach: Option<Located<String>>,
    pub pos: Option<PointOrMarker>,
}

#[derive(Clone)]
pub enum Palette {
    Colours(Vec<Colour>),
    Image(Texture, Place),
}
