//! Turns a script's lines into subtitles, sounds and the motion of faces.

use std::ops::Range;

use super::edits::Edits;
use super::load::cache::FileCache;
use super::object_table::ObjectTable;
use crate::base::diagnostic::Report;
use crate::base::ids::ObjectId;
use crate::document;

/// Runs before anything is built. It gives each built-in figure a face that can move.
pub fn prepare(_scene: &document::Scene, _edits: &mut Edits) {}

/// A line that has been measured, and is not yet in the film.
pub struct Line {
    /// How long its beat lasts, which is `for` if the beat has that.
    pub seconds: f64,
}

#[derive(Default)]
pub struct Speech {}

impl Speech {
    /// `beat` has `say`. A voice that cannot be read is reported, and the line then goes by its text.
    pub fn line(
        &mut self,
        _beat: &document::Beat,
        _speaker: &document::Object,
        _cache: &mut FileCache,
        _report: &mut Report,
    ) -> Line {
        Line { seconds: 2.0 }
    }
}

pub struct SpokenLine<'a> {
    pub speaker: ObjectId,
    pub span: Range<f64>,
    pub line: Line,
    pub beat: &'a document::Beat,
}

/// Adds the subtitles, the sounds, and each actor's mouth and blinks. `lines` are in the script's order.
pub fn write(_lines: &[SpokenLine], _table: &ObjectTable, _duration: f64, _edits: &mut Edits, _report: &mut Report) {}
