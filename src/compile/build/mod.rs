//! Pass 2: skeletons, bodies and clips, and the subtitles, style and world.

mod array;
pub mod auto_rig;
mod bind_pose;
mod body_map;
mod bone_map;
pub mod caption_text;
pub mod clips;
pub mod mesh;
mod motion;
pub mod objects;
pub mod particles;
pub mod shared;
mod size;
pub mod skeleton;
mod skeleton_fit;
mod sky;
pub mod style;
pub mod subtitles;
pub mod titles;
mod track_names;
pub mod triangle_limit;
mod unknown_clip;
pub mod world;
