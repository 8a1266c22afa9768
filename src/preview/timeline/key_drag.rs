//! Moves the selected keys in time, or scales their times about the playhead.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::Pos2;

use super::axis::TimeAxis;
use super::rows::{KeyId, Rows};
use super::selected::SelectedKeys;
use crate::base::diagnostic::{counted, decimal};
use crate::base::error::{Error, Result};
use crate::edit::keys::{self, KeyTimes};
use crate::preview::app::App;
use crate::preview::editing::{Operation, Steering, Tool};

/// From the playhead itself there is no distance to compare with, so this many points to the right double the scale.
const POINTS_PER_DOUBLING: f64 = 150.0;

pub struct KeyDrag {
    is_scaling: bool,
    /// The rows and the selection as they were when it began.
    pub rows: Arc<Rows>,
    pub selected: SelectedKeys,
    keys: Vec<KeyId>,
    /// The film's time to which each key has been taken. Empty until they move.
    pub times: HashMap<KeyId, f64>,
    axis: TimeAxis,
    fps: f64,
    playhead: f64,
    start_x: Option<f32>,
}

impl KeyDrag {
    pub fn of_selected(app: &mut App, tool: Tool, pointer: Option<Pos2>) -> Result<Self> {
        let rows = app.rows();
        let keys = app.timeline.selected.in_rows(&rows);
        let (Some(scene), Some(axis), false) = (&app.scene, app.timeline.axis, keys.is_empty()) else {
            return Err(Error::failed("select some keys first"));
        };
        Ok(Self {
            is_scaling: tool == Tool::Scale,
            selected: app.timeline.selected.clone(),
            keys,
            rows,
            times: HashMap::new(),
            axis,
            fps: scene.fps(),
            playhead: app.transport.time(scene),
            start_x: pointer.map(|pointer| pointer.x),
        })
    }

    /// Makes the edit, and says what it is. Ctrl turns off the snapping to frames.
    pub fn steer(&mut self, app: &mut App, steering: Steering) -> String {
        let x = steering.pointer.map(|pointer| pointer.x);
        self.start_x = self.start_x.or(x);
        let (from, to) = self.start_x.zip(x).unwrap_or_default();
        let count = counted(self.keys.len(), "key", "keys");
        let (times, summary) = if self.is_scaling {
            let factor = steering.number.unwrap_or((100.0 * self.factor(from, to)).round().max(1.0) / 100.0);
            let times = (factor != 1.0)
                .then(|| self.new_times(|t| self.playhead + (t - self.playhead) * factor, steering));
            (times, format!("Scale {count} by {} about the playhead", decimal(factor, 2)))
        } else {
            let dragged = (self.axis.time(to) - self.axis.time(from)) * self.fps;
            let frames =
                steering.number.unwrap_or(if steering.is_ctrl_held { dragged } else { dragged.round() });
            let seconds = (frames / self.fps).max(-self.room_before());
            let times = (seconds.abs() > 1e-4).then(|| self.new_times(|t| t + seconds, steering));
            (times, format!("Move {count} by {} frames", decimal(seconds * self.fps, 1)))
        };
        let times = times.unwrap_or_default();
        if times != self.times {
            self.times = times;
            self.apply(app);
        }
        summary
    }

    fn apply(&self, app: &mut App) {
        let moved = self.keys.iter().filter_map(|&key| Some((key, *self.times.get(&key)?)));
        let moves: Vec<_> = moved
            .map(|(key, t)| (self.rows.key_ref(key), self.rows.lists[key.list].clock.list_time(t)))
            .collect();
        let arrived = app.revise(Operation::id(), |transaction, moment| {
            keys::retime(transaction, &moves, KeyTimes::in_scene(moment.scene))
        });
        app.timeline.selected = match arrived {
            Some(keys) if !moves.is_empty() => keys.into_iter().collect(),
            _ => self.selected.clone(),
        };
    }

    fn factor(&self, from: f32, to: f32) -> f64 {
        let pivot = self.axis.x(self.playhead);
        if (from - pivot).abs() < 12.0 {
            libm::exp2(f64::from(to - from) / POINTS_PER_DOUBLING)
        } else {
            ((to - pivot) / (from - pivot)).into()
        }
    }

    /// The seconds by which the keys can move back before one passes the start of its list.
    fn room_before(&self) -> f64 {
        let room = |&key: &KeyId| {
            (self.rows.time(key) - self.rows.lists[key.list].clock.film_time(0.0).max(0.0)).max(0.0)
        };
        self.keys.iter().map(room).fold(f64::INFINITY, f64::min)
    }

    /// Each goes to the nearest frame, unless that would put two keys of one list together.
    fn new_times(&self, retimed: impl Fn(f64) -> f64, steering: Steering) -> HashMap<KeyId, f64> {
        let exact = |key: KeyId| retimed(self.rows.time(key)).max(0.0);
        let frame = |key: KeyId| (exact(key) * self.fps).round();
        let mut arrivals = HashMap::new();
        let would_merge = self.keys.iter().any(|&key| {
            let t = self.rows.time(key);
            *arrivals.entry((key.list, frame(key) as i64)).or_insert(t) != t
        });
        let is_snapped = !steering.is_ctrl_held && !would_merge;
        self.keys
            .iter()
            .map(|&key| (key, if is_snapped { frame(key) / self.fps } else { exact(key) }))
            .collect()
    }
}
