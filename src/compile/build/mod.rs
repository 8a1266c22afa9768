//! Pass 2: skeletons, bodies and clips.

pub mod clips;
pub mod mesh;
pub mod motion;
pub mod objects;
pub mod skeleton;
pub mod sky;
pub mod subtitles;
pub mod track_names;
pub mod world;
