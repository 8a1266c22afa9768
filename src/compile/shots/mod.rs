//! Turns shots by intent into camera keys, and films what a script leaves uncovered.

use std::sync::Arc;

use super::edits::ShotKey;
use super::object_table::ObjectTable;
use crate::base::diagnostic::Report;
use crate::document;
use crate::draw::Assets;
use crate::scene::Beat;

/// What is filmed. The objects are baked whole, and named times are resolved.
pub struct Action<'a> {
    pub table: &'a ObjectTable<'a>,
    pub assets: &'a Arc<Assets>,
    /// One for each of `written_beats`.
    pub beats: &'a [Beat],
    pub written_beats: &'a [document::Beat],
    pub duration: f64,
    pub fps: f64,
    /// The picture's width over its height.
    pub aspect: f64,
}

/// The keys that take the place of the camera's. `None` if it has no shots and there is no script.
pub fn run(_camera: &document::Camera, _action: &Action, _report: &mut Report) -> Option<Vec<ShotKey>> {
    None
}
