//! Scene files: what each field means, and how a JSON tree is read into a document.
//!
//! Reading never stops at a bad value. It reports it, puts a harmless one in its place and goes on, so that
//! one run shows every mistake.

mod acting;
mod camera;
mod direction;
mod form;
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
mod staging;
mod types;
mod values;
mod world;

pub use kind::{Kind, Readable};
pub use reader::EASES;
pub use schema::schema;
pub use types::*;
