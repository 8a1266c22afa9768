//! The times of keys, which may be written in seconds or from a beat of the script.

use crate::base::diagnostic::decimal;
use crate::base::names::caseless;
use crate::document::{BeatEdge, NamedTime};
use crate::edit::value::number_of;
use crate::json::patch::{Node, Patch};
use crate::json::{Json, Type, writer};
use crate::scene::{Beat, Scene};

/// The time that is written for a key at `t`. It is rounded down, so that a step or a cut is never a frame late.
pub fn key_time(t: f64) -> f64 {
    (t * 1e4 + 1e-3).floor() / 1e4
}

#[derive(Clone, Copy)]
pub struct KeyTimes<'a> {
    beats: &'a [Beat],
    /// A key within this many seconds of a time is the key at that time.
    pub tolerance: f64,
}

impl<'a> KeyTimes<'a> {
    /// Each frame has the keys that are nearer to it than to any other.
    pub fn in_scene(scene: &'a Scene) -> Self {
        Self { beats: &scene.beats, tolerance: 0.499 / scene.fps() }
    }

    /// `None` for an element that is not an object, such as the name of a sound.
    pub fn of(&self, key: Json) -> Option<f64> {
        if key.kind() != Type::Object {
            return None;
        }
        key.field("t").map_or(Some(0.0), |t| self.value(t))
    }

    /// The index of the key at `t`. Of two at one time, it is the later, which is the one that shows.
    pub fn find<'j>(&self, keys: impl IntoIterator<Item = Json<'j>>, t: f64) -> Option<usize> {
        let distances =
            keys.into_iter().enumerate().filter_map(|(index, key)| Some((index, (self.of(key)? - t).abs())));
        let near = distances.filter(|&(_, distance)| distance <= self.tolerance);
        near.min_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|(index, _)| index)
    }

    pub(super) fn value(&self, time: Json) -> Option<f64> {
        let Some(named) = NamedTime::parse(&time.text()) else { return number_of(time) };
        Some(self.edge(&named)? + named.offset)
    }

    fn edge(&self, named: &NamedTime) -> Option<f64> {
        let find = |form: fn(&str) -> String| {
            let wanted = form(&named.beat);
            self.beats.iter().find(|beat| beat.name.as_deref().is_some_and(|name| form(name) == wanted))
        };
        let span = &find(str::to_owned).or_else(|| find(caseless))?.span;
        Some(if named.edge == BeatEdge::Start { span.start } else { span.end })
    }

    /// Writes `t` or `until`. A time that is written from a beat stays so.
    pub(super) fn set(&self, patch: &mut Patch, key: Node, field: &str, t: f64) {
        if let Some(node) = key.field(field)
            && let Some(named) = NamedTime::parse(&node.json.text())
            && let Some(edge) = self.edge(&named)
        {
            let word = if named.edge == BeatEdge::Start { "start" } else { "end" };
            let offset = match key_time(t - edge) {
                0.0 => String::new(),
                offset => format!(" {} {}", if offset < 0.0 { '-' } else { '+' }, decimal(offset.abs(), 4)),
            };
            return patch.replace(node, writer::text(&format!("{}.{word}{offset}", named.beat)));
        }
        match key.field(field) {
            Some(node) => patch.number(node, key_time(t)),
            None if t == 0.0 => {}
            None => patch.add_field(key, field, &key_time(t).to_string()),
        }
    }
}
