//! rigreel is a skeletal rig animator and retro renderer. A JSON file describes meshes, bones, motion and a camera.
//! rigreel poses that scene, draws it at a low resolution with snapped vertices, and writes video. It needs no GPU or
//! display.
//!
//! ```
//! use rigreel::{Film, Scene};
//!
//! let scene = Scene::load("scenes/minimal.json")?;
//! eprint!("{}", scene.diagnostics()); // Unmatched bone names and other warnings.
//! # let folder = tempfile::tempdir().unwrap();
//! # let out = folder.path();
//! Film::new(&scene).write(out.join("minimal.mp4"))?;
//!
//! // Any moment can be drawn or measured on its own.
//! let picture = scene.draw(0.5);
//! assert_eq!((picture.width(), picture.height()), scene.size());
//! for actor in scene.pose(0.5).actors() {
//!     println!("{}: {:?}", actor.name(), actor.bones());
//! }
//! # Ok::<(), rigreel::Error>(())
//! ```
//!
//! Load a scene with [`Scene::load`], or with a [`Loader`] to set options. Then:
//!
//! - [`Film`] renders it to a file or a stream, and [`Join`] puts the shards of a split render together.
//! - [`Scene::draw`] draws one moment, and [`Scene::pose`] says where everything is at one moment.
//! - [`Scene::review`] looks for faults in the film, and [`Golden`] compares its frames with stored ones.
//! - [`ContactSheet`] and [`SpriteSheet`] draw many moments in one picture.
//! - [`Scene::export`] writes it as glTF.
//!
//! In the repository, `docs/library.md` is the guide to this library, and `docs/reference.md` lists every field of a
//! scene file.

#![warn(missing_docs)]
#![deny(unsafe_code)]
#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "some code serves only FBX and OpenH264")
)]

mod anim;
mod base;
mod compile;
mod document;
mod draw;
#[cfg(any(feature = "preview", test))]
#[cfg_attr(
    not(feature = "preview"),
    allow(dead_code, unused_imports, reason = "it is tested without the window that uses it")
)]
mod edit;
mod eval;
mod export;
mod files;
mod film;
mod golden;
mod import;
mod json;
mod output;
#[cfg(feature = "preview")]
mod preview;
mod render;
mod report;
mod review;
mod rigging;
mod scene;
mod sheet;
mod sound;
mod text;

pub use base::diagnostic::{Diagnostic, Diagnostics, Severity, UnmatchedBone};
pub use base::error::{Error, ErrorKind};
pub use base::picture::Picture;
pub use compile::{Fixes, Loader, RigOptions};
pub use document::schema;
pub use eval::{Marker, Pose, PosedObject};
pub use film::{Encoder, Film, Join, Summary};
pub use golden::{Comparison, Golden};
#[cfg(feature = "preview")]
pub use preview::Preview;
pub use render::{Backend, Pass};
pub use review::{Review, ShotSummary};
pub use scene::Scene;
pub use sheet::{ContactSheet, SpriteFormat, SpriteSheet};

/// Compiles the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Compiles the examples of the library's page in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
