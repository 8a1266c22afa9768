//! Pass 1: from files to one document, with its sets merged.
//!
//! Reads the inputs, and the sets that they name. Sets the document and its markers. The models, motions and textures
//! that the document names are read later, through the same [`FileCache`], when a pass first needs them.

mod assemble;
pub mod builtin;
pub mod cache;
mod camera_and_lights;
pub mod fingerprint;
mod given_clips;
mod implied_rig;
pub mod imported;
pub mod inputs;
pub mod overrides;
pub mod reference;
mod sets;
mod skeletons;
pub mod sounds;
pub mod static_model;
pub mod textures;

use self::cache::FileCache;
use self::inputs::{Input, SortedInputs};
use crate::base::diagnostic::Report;
use crate::compile::link::markers::Markers;
use crate::document;

/// `clip` is the clip that the user chose. `None` if the report says why.
pub fn run(
    inputs: Vec<Input>,
    clip: Option<&str>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<(document::Scene, Markers)> {
    let inputs = SortedInputs::read(inputs, cache, report);
    let mut document = assemble::scene(&inputs, clip, cache, report)?;
    camera_and_lights::add_camera(&mut document, cache, report);
    camera_and_lights::add_lights(&mut document, cache, report);
    let markers = sets::merge(&mut document, cache, report);
    Some((document, markers))
}
