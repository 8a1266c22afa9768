//! What scene files say. Each file here has one topic's types, and declares their fields with `field::record!`.
//!
//! Names are not yet resolved and named files are not yet read: `compile` does both.
//!
//! Reading never stops at a bad value. It reports it, puts a harmless one in its place and goes on, so that
//! one run shows every mistake.

mod acting;
mod attach;
mod auto_skeleton;
mod camera;
mod edits;
mod field;
mod figure;
mod light;
mod material;
mod model;
mod motion;
mod object;
mod particles;
mod path;
mod primitives;
mod scene;
mod script;
mod set;
mod shot;
mod size;
mod skeleton;
mod sound;
mod speech;
mod spring;
mod springs;
mod style;
mod subtitles;
mod time;
mod titles;
mod world;

pub use acting::{Acting, Aim, Bind, BoneMap, Cue, RootMotion};
pub use attach::Attach;
pub use auto_skeleton::AutoSkeleton;
pub use camera::{Camera, CameraKey};
pub use edits::EditedField;
#[cfg(any(feature = "preview", test))]
pub use field::written_ease;
pub use field::{
    Colour, InlineOrFile, Keys, Kind, Origin, PointOrMarker, Readable, Target, Visit, schema, split_offset,
};
#[cfg(feature = "preview")]
pub use field::{NAMED_EASES, ease_source};
pub use figure::FigureColours;
pub use light::{Light, LightValues};
pub use material::{Flipbook, Image, Texture};
pub use model::{Asset, Face, InverseBinds, Mesh, Model, Morph};
pub use motion::{Curves, MorphCurve, Motion, Space, Track};
pub use object::{Anchor, Object};
pub use particles::{Emitter, Preset};
pub use path::Path;
pub use scene::Scene;
pub use script::{Beat, Seat};
pub use set::Set;
pub use shot::{CameraMove, Framing, ShotSize};
pub use size::{NamedSize, OutputSize};
pub use skeleton::{Bone, Skeleton, Weights};
pub use sound::Sound;
pub use speech::{Mouth, Speaking};
pub use spring::Spring;
pub use springs::Springs;
pub use style::{Palette, Style};
pub use subtitles::{CaptionPlace, Subtitle, Subtitles, WrittenEdge};
pub use time::{BeatEdge, NamedTime};
pub use titles::Title;
pub use world::{Fog, World};
