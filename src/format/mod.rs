//! Scene files: bytes to text, text to a JSON tree, and the tree to a [`document`].
//!
//! Reading never stops at a bad value. It reports it, puts a harmless one in its place and goes on, so that
//! one run shows every mistake.

mod acting;
mod camera;
mod decimal;
mod direction;
pub mod document;
mod form;
mod json;
mod kind;
mod lights;
mod model;
mod motion;
mod objects;
mod parts;
mod reader;
mod rig;
mod scene;
mod schema;
mod sets;
mod solids;
mod soundtrack;
mod source;
pub mod srt;
mod staging;
mod syntax;
pub mod text;
mod values;
mod world;

pub use json::{Json, JsonFile, Place, Type};
pub use kind::{Kind, Readable};
pub use reader::EASES;
#[cfg(any(feature = "preview", test))]
pub use reader::same_word;
pub use schema::schema;
pub use source::Source;
